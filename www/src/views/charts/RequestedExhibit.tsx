import type { Request } from "../../engine/core";
import type { ExhibitOptions } from "../../engine/scheduler";
import type { Session } from "../../state/analysis";
import { useJob } from "../../state/job";
import { answering } from "../../state/requests";
import { JobExhibit, type JobExhibitProps } from "./ExhibitView";

interface Props extends Omit<JobExhibitProps, "outcome"> {
  session: Session;
  request: Request;
  options?: ExhibitOptions;
}

/** Sends a request while it is on show, and again whenever the request or the analysis changes. */
export function useRequest(title: string, session: Session, request: Request, options?: ExhibitOptions) {
  return useJob(title, [session, JSON.stringify(request)], answering(session, request, options));
}

/** A whole view: the card that shows the core's answer to one request. */
export function RequestedExhibit({ session, request, options, isForManuscript = true, ...card }: Props) {
  const outcome = useRequest(card.title, session, request, options);
  return <JobExhibit {...card} isForManuscript={isForManuscript} outcome={outcome} />;
}
