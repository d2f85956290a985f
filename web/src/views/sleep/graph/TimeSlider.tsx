import { useEffect, useEffectEvent, useState } from "react";

import { api } from "@/api/client";
import { useAddress } from "@/lib/address";
import { day } from "@/lib/format";

const DAY_MILLISECONDS = 86_400_000;
const SETTLING_MILLISECONDS = 120;

const toDays = (date: string) => Math.floor(Date.parse(date) / DAY_MILLISECONDS);
const toDate = (days: number) => new Date(days * DAY_MILLISECONDS).toISOString().slice(0, 10);

/** Runs from the first message to the last, and one step further is the present. */
export function TimeSlider() {
  const { params, change } = useAddress();
  const { data: extent } = api.useQuery("get", "/api/extent");
  const [asOf, slideTo] = useSettled(params.as_of ?? "", (as_of) => change({ as_of }, { replace: true }));
  if (!extent?.first || !extent.last) return null;
  const present = toDays(extent.last) + 1;
  return (
    <div className="time-slider">
      <span className="meta">{day(extent.first)}</span>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={asOf || "Now"}
        min={toDays(extent.first)}
        max={present}
        value={toDays(asOf) || present}
        onChange={({ target }) => slideTo(target.valueAsNumber < present ? toDate(target.valueAsNumber) : "")}
      />
      <span className="meta">Now</span>
      <input type="date" aria-label="As of" value={asOf} onChange={({ target }) => slideTo(target.value)} />
      <label className="meta">
        <input
          type="checkbox"
          checked={Boolean(params.history)}
          onChange={({ target }) => change({ history: Number(target.checked) }, { replace: true })}
        />
        Ended facts
      </label>
    </div>
  );
}

/** Shows every change at once, and passes one on only when the hand has come to rest. */
function useSettled(settled: string, onSettled: (value: string) => void) {
  const [moving, move] = useState<string>();
  const settle = useEffectEvent((value: string) => {
    onSettled(value);
    move(undefined);
  });
  useEffect(() => {
    if (moving === undefined) return;
    const timer = setTimeout(() => settle(moving), SETTLING_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [moving]);
  return [moving ?? settled, move] as const;
}
