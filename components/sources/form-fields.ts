/** Reads a form's fields by name, trimmed. An empty field and an unticked box are undefined. */
export function fieldsOf(form: HTMLFormElement): (name: string) => string | undefined {
  const data = new FormData(form);
  return (name) => {
    const value = data.get(name);
    return (typeof value === "string" && value.trim()) || undefined;
  };
}
