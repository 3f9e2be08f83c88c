import { getAccount } from "@/lib/api/account";
import { useApi } from "@/lib/api/hooks";

/** Undefined until the server has said. */
export function useIsAdmin(): boolean | undefined {
  const { data } = useApi(getAccount, {}, { live: false });
  return data && data.role === "admin";
}
