import { api } from "@/api/client";
import { Figures } from "@/ui/Figures";
import { Loaded } from "@/ui/States";

export function Totals() {
  const status = api.useQuery("get", "/api/status");
  return (
    <section className="section" aria-label="In memory">
      <h2 className="eyebrow">In memory</h2>
      <Loaded query={status}>
        {({ messages, episodes, people, channels, pending_sleep }) => (
          <Figures
            figures={[
              { name: "Messages", amount: messages },
              { name: "Episodes", amount: episodes },
              { name: "People", amount: people },
              { name: "Channels", amount: channels },
              { name: "Awaiting sleep", amount: pending_sleep },
            ]}
          />
        )}
      </Loaded>
    </section>
  );
}
