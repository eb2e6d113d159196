// The entry point of report.html.
import { render } from "preact";
import { type Catalogue, CatalogueContext } from "./catalogue";
import { parseLogged, type Report } from "./model";
import { ReportPage } from "./views/report-page";
import "./styles/index.css";

function catalogueOf(report: Report): Catalogue {
  const alerts = new Map(report.alerts.map((alert) => [alert.id, alert]));
  const descriptions = new Map(report.matches.map((match) => [match.rule, match.description]));
  const techniques = new Map(Object.entries(report.techniques));
  return {
    tactics: report.tactics,
    techniqueName: (id) => techniques.get(id),
    ruleDescription: (id) => descriptions.get(id),
    alert: (id) => alerts.get(id),
  };
}

const page = document.getElementById("page");
const data = document.getElementById("data")?.textContent;
if (page && data) {
  const report = parseLogged(data) as Report;
  page.replaceChildren();
  render(
    <CatalogueContext.Provider value={catalogueOf(report)}>
      <ReportPage report={report} />
    </CatalogueContext.Provider>,
    page,
  );
}
