import { getAccount } from "@/lib/api/account";
import { useApi } from "@/lib/api/hooks";

/** Undefined until the server has said. */
export const useAccount = () => useApi(getAccount, {}, { live: false }).data;

export function useIsAdmin(): boolean | undefined {
  const account = useAccount();
  return account && account.role === "admin";
}
