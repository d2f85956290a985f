import { UserRound } from "lucide-react";
import { use, useState } from "react";

import { CallerContext } from "@/api/caller";
import { api } from "@/api/client";
import { IconButton } from "@/ui/IconButton";
import { Modal } from "@/ui/Modal";
import { Failure } from "@/ui/States";

import { SignInForm } from "./SignIn";

export function Account() {
  const caller = use(CallerContext);
  const [isOpen, setOpen] = useState(false);
  const signOut = api.useMutation("post", "/api/sign-out", { onSuccess: () => location.reload() });
  return (
    <>
      <IconButton icon={UserRound} label="Account" onClick={() => setOpen(true)} />
      {isOpen && (
        <Modal title="Account" onClose={() => setOpen(false)}>
          <p>
            You are <strong>{caller.person ?? caller.name ?? `the ${caller.kind}`}</strong>, with the role{" "}
            <strong>{caller.role}</strong>.
          </p>
          <Failure error={signOut.error} />
          {caller.kind === "guest" ? (
            <SignInForm />
          ) : (
            <button className="button" onClick={() => signOut.mutate({})}>
              Sign out
            </button>
          )}
        </Modal>
      )}
    </>
  );
}
