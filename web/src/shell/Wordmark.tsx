export function Wordmark() {
  return (
    <span className="wordmark">
      <img src="/icon.svg" alt="" width={24} height={24} />
      Reverie
    </span>
  );
}
