import { api } from "@/api/client";
import { withFields } from "@/lib/forms";
import { Field } from "@/ui/Field";
import { Failure } from "@/ui/States";

import { Wordmark } from "./Wordmark";

export function SignIn() {
  return (
    <main className="sign-in">
      <title>Sign in · Reverie</title>
      <div className="card stack">
        <Wordmark />
        <h1>Sign in</h1>
        <SignInForm />
      </div>
    </main>
  );
}

export function SignInForm() {
  const signIn = api.useMutation("post", "/api/sign-in", { onSuccess: () => location.reload() });
  return (
    <form
      className="stack"
      onSubmit={withFields((field) => signIn.mutate({ body: { token: field("token") } }))}
    >
      <p className="muted">
        Open the link that <code>reverie serve</code> printed, or paste a token from{" "}
        <code>reverie token create</code>.
      </p>
      <Field label="Token" name="token" type="password" required />
      <Failure error={signIn.error} />
      <button className="button primary" disabled={signIn.isPending}>
        Sign in
      </button>
    </form>
  );
}
