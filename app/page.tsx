export default function Page() {
  return <h1>botsheriff</h1>;
}
