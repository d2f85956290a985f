import "./ask.css";

import { api } from "@/api/client";
import { useAddress } from "@/lib/address";
import { Loaded } from "@/ui/States";
import { Welcome } from "@/views/import/Welcome";

import { AnswerTo } from "./AnswerTo";
import { Overview } from "./Overview";
import { QuestionBox } from "./QuestionBox";

export default function Ask() {
  const { params } = useAddress();
  const newest = api.useQuery("get", "/api/episodes", { params: { query: { limit: 1 } } });
  return (
    <div className="page narrow ask">
      <title>Ask · Reverie</title>
      <Loaded query={{ ...newest, data: newest.data?.items }} empty={<Welcome />}>
        {() => (
          <>
            <h1 className={params.q ? "unseen" : "display"}>What would you like to remember?</h1>
            <QuestionBox />
            {params.q ? <AnswerTo question={params.q} asOf={params.as_of} /> : <Overview />}
          </>
        )}
      </Loaded>
    </div>
  );
}
