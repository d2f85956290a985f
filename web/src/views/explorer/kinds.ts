/** What a bubble holds, and the colour of each kind. */
export const KINDS = [
  { kind: "facts", tone: "violet" },
  { kind: "reflections", tone: "amber" },
  { kind: "episodes", tone: "blue" },
  { kind: "entities", tone: "green" },
] as const;
