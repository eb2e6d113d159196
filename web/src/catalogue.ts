import { createContext } from "preact";
import type { Alert } from "./model";

/** What the views of an incident look up. The report fills it from its own data; a console would ask its server. */
export interface Catalogue {
  /** In kill-chain order. */
  tactics: { id: string; name: string }[];
  techniqueName(id: string): string | undefined;
  ruleDescription(id: string): string | undefined;
  alert(id: string): Alert | undefined;
}

export const CatalogueContext = createContext<Catalogue>({
  tactics: [],
  techniqueName: () => undefined,
  ruleDescription: () => undefined,
  alert: () => undefined,
});
