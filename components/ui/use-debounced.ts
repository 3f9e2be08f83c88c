import { useEffect, useState } from "react";

/** `value`, once it has stood still for a moment: for asking the server while someone types. */
export function useDebounced<Value>(value: Value, ms = 150): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}
