// Each lesson's words. Its controls, numbers and charts come from the core, by its ID.

import type { ComponentChildren } from "preact";
import type { ChartKind } from "../engine/core";
import { changeSetting } from "../state/analysis";
import { changeViews } from "../state/settings";
import { Formula, M, Over, Power } from "./math";

export interface Lesson {
  id: string;
  title: string;
  question: string;
  text: ComponentChildren;
  /** What its button in Analyze says, and does once there is a study. */
  application: [string, () => void];
}

const showChart = (chart: ChartKind) => () => changeViews({ chart });

export const LESSONS: Lesson[] = [
  {
    id: "worlds",
    title: "Two worlds, one library",
    question: "Can reads tell you how many microbes there are?",
    text: (
      <>
        <p>
          A sequencer spends a budget of{" "}
          <math>
            <M>N</M>
          </math>{" "}
          reads on whatever DNA it is given: a marker gene for amplicons, any fragment for shotgun data.
          Neither is a count of living cells. At best, each read falls on a taxon with a chance equal to its
          share.
        </p>
        <Formula>
          <M>p_j =</M>
          <Over top="x_j" bottom="Σ x_k" />
          <mspace width="2em" />
          <M>variance =</M>
          <Over top="p_j ( 1 − p_j )" bottom="N" />
        </Formula>
        <p>
          Multiply every{" "}
          <math>
            <M>x</M>
          </math>{" "}
          by one number and it cancels. More reads shrink the noise, so the two libraries only grow more
          alike. The total{" "}
          <math>
            <M>T</M>
          </math>{" "}
          has to come from outside, by cell counts or qPCR on the same specimen, and then{" "}
          <math>
            <M>x_j = T p_j</M>
          </math>
          . Even that needs care: taxa differ in gene copies, and in how well they are extracted.
        </p>
      </>
    ),
    application: ["See how much load each marker can bear", showChart("tipping")],
  },
  {
    id: "reference",
    title: "The reference is the question",
    question: "A changed, but compared with what?",
    text: (
      <>
        <p>
          The unknown total cancels from a ratio of two taxa, so ratios can be measured. But a ratio speaks of
          both: A / B keeps still when neither moves, and when both double. The additive log ratio (ALR)
          divides by one named taxon. The centred one (CLR) divides by the geometric mean of a set.
        </p>
        <Formula>
          <M>clr_j = log_2 p_j −</M>
          <Over top="1" bottom="D" />
          <M>Σ log_2 p_k</M>
        </Formula>
        <p>
          So a filter changes what a CLR value means, not only how many are tested. CLR values sum to zero,
          which ties them together: their covariance matrix has no inverse, and a correlation between two of
          them is no evidence that the taxa interact. Choose the reference before you look, and name it in the
          result.
        </p>
      </>
    ),
    application: ["Analyse on the CLR scale", () => changeSetting("scale", ["clr"])],
  },
  {
    id: "zeros",
    title: "What a zero means",
    question: "Is it absent, or was it only missed?",
    text: (
      <>
        <p>
          A zero does not say why it is zero. The taxon may be absent, lost in extraction, removed as a
          contaminant, left without a name, or simply never drawn.
        </p>
        <Formula>
          <M>P ( zero ) =</M>
          <Power base="( 1 − p )" exponent="N" />
        </Formula>
        <p>
          Logs need an offset to get past zeros, and the answer then depends on the offset and on depth. If
          one group was sequenced deeper it has fewer zeros, and tests report that as biology: here the HLE-CI
          on CLR values, Mann-Whitney on shares and Fisher's test of presence. Rarefying gives every sample
          the same chance to miss a taxon, so hlebox does it whenever depth differs between the groups.
        </p>
      </>
    ),
    application: [
      "See differences in presence",
      () => changeViews({ chart: "volcano", volcanoForm: "prevalence", volcanoTest: undefined }),
    ],
  },
  {
    id: "bias",
    title: "Bias between two samples",
    question: "If every sample has the same bias, does it cancel?",
    text: (
      <>
        <p>
          Each taxon reaches the reads with its own efficiency. Its share is multiplied by that, and divided
          by the sample's mean efficiency. In a fold change the first cancels. The second does not, since it
          depends on what else is in the sample.
        </p>
        <Formula>
          <M>measured = actual ×</M>
          <Over top="ē_1" bottom="ē_2" />
        </Formula>
        <p>
          One error thus inflates some changes, shrinks others and turns a few around. Ratios escape it, and
          so does scaling by a reference taxon of known amount. A perfect total count does not help; a total
          with the same bias as the reads does. All of this assumes that the efficiencies are the same in both
          groups.
        </p>
      </>
    ),
    application: ["See each marker's tipping point", showChart("tipping")],
  },
  {
    id: "regression",
    title: "Bias in a regression",
    question: "Do many samples average the bias away?",
    text: (
      <>
        <p>
          On a log scale the error is a species' own log efficiency, less the sample's log mean efficiency. It
          splits in three. What is constant moves only the intercept. What goes with the covariate moves the
          slope. What is left is noise, which mostly widens the intervals, but narrows that of a species which
          drives the mean.
        </p>
        <Formula>
          <M>β_measured = β_actual − slope ( log ē )</M>
        </Formula>
        <p>
          An efficient species that responds to the covariate can so hide real associations and create false
          ones, for all other species at once. More samples only make the wrong slope more certain. Log ratios
          are untouched. LinDA and ANCOM-BC2 estimate the shared error, by assuming that most species do not
          change.
        </p>
      </>
    ),
    application: ["Correct the shared error with LinDA", () => changeSetting("method", ["linda"])],
  },
  {
    id: "centres",
    title: "Mean, median, pseudo-median",
    question: "What is a typical count?",
    text: (
      <>
        <p>
          Counts of a taxon are skewed, often zero, and now and then huge. One sample can carry the mean away.
          The median ignores that sample, but moves in jumps, and is zero once half the samples are.
        </p>
        <Formula>
          <M>pseudomedian = median_i≤j</M>
          <Over top="x_i + x_j" bottom="2" />
        </Formula>
        <p>
          The pseudo-median takes the middle of all pairwise averages. It withstands wild values in up to 29%
          of the samples, and stays above zero until about 71% are zeros. The HLE-box spans the quartiles of
          the same averages. It is narrower than an ordinary box, so a point beyond its whiskers is no
          outlier.
        </p>
      </>
    ),
    application: ["See the markers' HLE-boxes", showChart("boxes")],
  },
  {
    id: "pairs",
    title: "An interval from all pairs",
    question: "How far apart are two groups, and how sure is that?",
    text: (
      <>
        <p>
          Subtract every control from every case. The median of those differences is the Hodges-Lehmann shift,
          and the k-th from each end bounds its interval. Only the group sizes and the level decide k, rounded
          to the nearest whole number.
        </p>
        <Formula>
          <M>k =</M>
          <Over top="n m" bottom="2" />
          <M>− z σ</M>
          <mspace width="2em" />
          <Power base="σ" exponent="2" />
          <M>=</M>
          <Over top="n m ( n + m + 1 )" bottom="12" />
        </Formula>
        <p>
          A feature is a marker when the interval excludes zero. Without ties that is the Mann-Whitney test.
          With ties it is stricter, since a difference of zero counts against the finding. That is why it
          raises few false alarms on counts, and why it cannot flag a feature that half of both groups lack.
        </p>
      </>
    ),
    application: ["See the markers' intervals", showChart("forest")],
  },
  {
    id: "thousand",
    title: "A thousand tests",
    question: "How many of your findings would chance give?",
    text: (
      <>
        <p>
          A level of 5% is a promise about one test. Among a thousand features, dozens pass by luck. Holm's
          rule guards against even one false finding, and misses much. Benjamini and Hochberg's (BH) keeps
          their expected share low.
        </p>
        <Formula>
          <M>FDR = E</M>
          <mo>[</mo>
          <Over top="false" bottom="flagged" />
          <mo>]</mo>
        </Formula>
        <p>
          The first three rules here use Mann-Whitney. The HLE-CI is stricter than its raw p, but makes no
          promise about the false share. So hlebox shuffles your labels to count how many markers chance
          gives, and says how many hold after BH.
        </p>
      </>
    ),
    application: ["See the chance count", showChart("volcano")],
  },
];
