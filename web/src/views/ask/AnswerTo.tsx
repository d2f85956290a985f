import type { Answer } from "@/api/schema";
import { day } from "@/lib/format";
import { Quote } from "@/memory/Quote";
import { Badge } from "@/ui/Badge";
import { Section } from "@/ui/Section";
import { Loaded } from "@/ui/States";

import { useAnswer } from "./asking";
import { NearestMessages } from "./NearestMessages";

export function AnswerTo({ question, asOf }: { question: string; asOf?: string }) {
  const answer = useAnswer(question, asOf);
  return (
    <div aria-live="polite">
      <Loaded query={answer}>
        {(found) => (
          <>
            <Verdict answer={found} />
            <Section title="Evidence" items={found.citations}>
              {(citation) => <Quote citation={citation} />}
            </Section>
            {found.answer === null && <NearestMessages question={question} until={asOf} />}
          </>
        )}
      </Loaded>
    </div>
  );
}

function Verdict({ answer }: { answer: Answer }) {
  const { notice, chat_model } = answer.score_details;
  return (
    <section className="verdict" aria-label="Answer">
      {answer.answer === null ? (
        <p className="answer miss">Memory does not know.</p>
      ) : (
        <p className="answer">{answer.answer}</p>
      )}
      <p className="row meta">
        <Origin answer={answer} />
        {typeof chat_model === "string" && <span>Worded by {chat_model}.</span>}
        {answer.memory_until && <span>Memory runs until {day(answer.memory_until)}.</span>}
      </p>
      {typeof notice === "string" && <p className="notice">{notice}</p>}
    </section>
  );
}

function Origin({ answer }: { answer: Answer }) {
  if (answer.answer_origin === "miss") return <Badge>Nothing said answers this</Badge>;
  if (answer.answer_origin === "semantic_fallback")
    return <Badge tone="violet">From the graph of facts</Badge>;
  const isRelearnt = answer.score_details.memory_kind === "retrieval";
  return (
    <Badge tone="green">{isRelearnt ? "From an earlier answer, checked again" : "From a conversation"}</Badge>
  );
}
