import type { Contrast } from "../../engine/core";
import type { Session } from "../../state/analysis";
import { RequestedExhibit } from "../charts/RequestedExhibit";

export function Efficiencies({ session }: { session: Session }) {
  return <RequestedExhibit title="Efficiencies" session={session} request="efficiencies" />;
}

export function BeforeAndAfter({ session, contrast }: { session: Session; contrast: Contrast }) {
  return (
    <RequestedExhibit
      title="Before and after calibration"
      session={session}
      request={{ calibration: { contrast } }}
    />
  );
}
