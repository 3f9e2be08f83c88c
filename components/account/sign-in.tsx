import { buttonClass } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Card, PageHeader } from "@/components/ui/section";
import { signInUrl } from "./sign-in-url";

const NOT_LISTED =
  "Your GitHub account is on none of this server's lists. Ask its admin to add you, then sign in again.";
const FAILED = "GitHub did not sign you in. Try again; if it fails again, the server's log has the cause.";

export function SignIn({ next, error }: { next: string; error: string | null }) {
  return (
    <Card className="mx-auto mt-12 flex w-full max-w-md flex-col gap-4 p-6">
      <PageHeader
        title="Sign in"
        hint="botsheriff reads your GitHub login, and your membership of the organisations that it admits."
      />
      {error && <Notice tone="warn">{error === "not_listed" ? NOT_LISTED : FAILED}</Notice>}
      <a href={signInUrl(next)} className={buttonClass({ variant: "primary" })}>
        Sign in with GitHub
      </a>
    </Card>
  );
}
