export function Figures({ figures }: { figures: { name: string; amount: number }[] }) {
  return (
    <dl className="figures">
      {figures.map(({ name, amount }) => (
        <div key={name}>
          <dt className="meta">{name}</dt>
          <dd>{amount.toLocaleString()}</dd>
        </div>
      ))}
    </dl>
  );
}
