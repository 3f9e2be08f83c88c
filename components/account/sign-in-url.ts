export const signInUrl = (next: string): string => `/api/auth/sign-in?${new URLSearchParams({ next })}`;
