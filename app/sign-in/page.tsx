import { z } from "zod";
import { SignIn } from "@/components/account/sign-in";

export const metadata = { title: "Sign in" };

const querySchema = z.object({ next: z.string().catch("/"), error: z.string().nullable().catch(null) });

export default async function SignInPage({ searchParams }: { searchParams: Promise<unknown> }) {
  return <SignIn {...querySchema.parse(await searchParams)} />;
}
