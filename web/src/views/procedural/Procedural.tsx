import "./procedural.css";

import { useQuery } from "@tanstack/react-query";
import { ListChecks, ScanSearch } from "lucide-react";
import { Link } from "wouter";

import { useCan } from "@/api/caller";
import { api, client } from "@/api/client";
import { allPages } from "@/api/pages";
import type { Skill } from "@/api/schema";
import { addressOf, idIn, useAddress } from "@/lib/address";
import { count } from "@/lib/format";
import { Empty, Failure, Loaded } from "@/ui/States";
import { announce } from "@/ui/Toast";
import { ViewHeader } from "@/ui/ViewHeader";

import { Patterns } from "./Patterns";
import { SkillDetail } from "./SkillDetail";
import { StatusBadge } from "./StatusBadge";

export default function Procedural() {
  const can = useCan();
  const skills = useQuery({
    queryKey: ["skills"],
    queryFn: () =>
      allPages((offset) =>
        client.GET("/api/procedural/skills", { params: { query: { offset, limit: 500 } } }),
      ),
  });
  const detect = api.useMutation("post", "/api/procedural/detect", {
    onSuccess: (found) => announce(found.length ? count(found.length, "new candidate") : "No new patterns"),
  });
  const empty = (
    <Empty icon={ListChecks} title="No skills yet">
      When a kind of question or a run of tools has worked at least twice, detection proposes a procedure for
      you to review.
    </Empty>
  );
  return (
    <div className="page">
      <ViewHeader
        title="Procedural"
        about="Procedures drawn from repeated success. Agents see only those that you approve."
      >
        <button
          className="button primary"
          disabled={detect.isPending || !can("write")}
          onClick={() => detect.mutate({})}
        >
          <ScanSearch /> Detect patterns
        </button>
      </ViewHeader>
      <Failure error={detect.error} />
      <Loaded query={skills} empty={empty}>
        {(versions) => <Skills versions={versions} />}
      </Loaded>
      <Patterns />
    </div>
  );
}

function Skills({ versions }: { versions: Skill[] }) {
  const newest = [...new Map(versions.map((skill) => [skill.name, skill])).values()];
  const wanted = idIn(useAddress().params.skill);
  const chosen = versions.find(({ id }) => id === wanted) ?? newest[0];
  return (
    <div className="master-detail">
      <nav className="choices" aria-label="Skills">
        {newest.map((skill) => (
          <Link
            key={skill.name}
            href={addressOf("/procedural", { skill: skill.id })}
            aria-current={skill.name === chosen?.name}
          >
            <b>{skill.name}</b>
            <span className="row meta">
              <StatusBadge status={skill.status} /> Version {skill.version}
            </span>
          </Link>
        ))}
      </nav>
      {chosen && (
        <SkillDetail skill={chosen} versions={versions.filter(({ name }) => name === chosen.name)} />
      )}
    </div>
  );
}
