import { useContext } from "preact/hooks";
import { CatalogueContext } from "../catalogue";
import { count, moment, number } from "../format";
import type { Alert, Quote, Step } from "../model";
import { Logged, Severity, useFirst } from "./parts";

/** The alerts and quiet events behind one step. */
export function Evidence({ step }: { step: Step }) {
  const catalogue = useContext(CatalogueContext);
  const alerts = step.alerts.flatMap((id) => catalogue.alert(id) ?? []);
  const missing = step.alerts.length - alerts.length;
  const [shown, more] = useFirst(alerts, 4);
  return (
    <div class="evidence">
      {shown.map((alert) => (
        <AlertCard key={alert.id} alert={alert} />
      ))}
      {more}
      {missing > 0 && <p class="hint">Not in this report: {count(missing, "more alert")}. See alerts.jsonl.</p>}
      {step.events.map((quote) => (
        <QuoteCard key={`${quote.file} ${quote.record}`} quote={quote} />
      ))}
    </div>
  );
}

function AlertCard({ alert }: { alert: Alert }) {
  const description = useContext(CatalogueContext).ruleDescription(alert.rule);
  return (
    <article class="record">
      <header>
        <Severity level={alert.level} />
        <strong>{alert.title}</strong>
        {alert.count && <span class="hint">{number(alert.count)} times</span>}
      </header>
      {description && <p class="hint">{description}</p>}
      <dl class="fields">
        {Object.entries(alert.details).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd class="code">
              <Logged text={value} />
            </dd>
          </div>
        ))}
      </dl>
      <footer>
        <Origin record={alert} code={alert.event_id} />
        <p>
          {alert.detector === "sigma" ? "Rule" : "Detector"} {alert.rule}
          {alert.author && ` by ${alert.author}`} · alert {alert.id}
        </p>
      </footer>
    </article>
  );
}

function QuoteCard({ quote }: { quote: Quote }) {
  return (
    <article class="record">
      <header>
        <span class="severity">no alert</span>
        <span class="code">
          <Logged text={quote.text} />
        </span>
      </header>
      <footer>
        <Origin record={quote} />
      </footer>
    </article>
  );
}

function Origin({ record, code }: { record: Alert | Quote; code?: number | undefined }) {
  const parts = [`${record.file}, record ${record.record}`, record.channel, code && `event ${code}`];
  return <p>{[...parts, `${moment(record.time)} UTC`].filter(Boolean).join(" · ")}</p>;
}
