import type { Context } from "@/api/schema";
import { Section } from "@/ui/Section";

import { FactItem } from "./FactItem";
import { Quote } from "./Quote";
import { ReflectionItem } from "./ReflectionItem";

/** What a topic or a packed context holds. */
export function Material({ of }: { of: Pick<Context, "facts" | "reflections" | "episodes"> }) {
  return (
    <>
      <Section title="Facts" items={of.facts}>
        {(fact) => <FactItem key={fact.id} fact={fact} />}
      </Section>
      <Section title="Reflections" items={of.reflections}>
        {(reflection) => <ReflectionItem reflection={reflection} />}
      </Section>
      <Section title="Episodes" items={of.episodes}>
        {({ quotes }) => (
          <div className="stack">
            {quotes.map((citation, index) => (
              <Quote key={index} citation={citation} />
            ))}
          </div>
        )}
      </Section>
    </>
  );
}
