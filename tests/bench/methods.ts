// Models, simulations, distances, designs and saving, through the page on one worker and through the command.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { PUBLIC_DATA } from "../../www/build/toolchain";
import { IBD, Page, withWorkers } from "../browser/page";
import { DRAWN, FINISHED, timeOnPage } from "./jobs";
import { median, ms, peer, ratio, row, table, timeCommand } from "./timing";

const ibd = ["data_counts.tsv", "meta.tsv"].map((name) => join(IBD, name));
const designed = [ibd[0], join(IBD, "meta-design.tsv")];
const input = (name: string) =>
  ["counts", "meta"].map((part) => join(PUBLIC_DATA, `expected/models/inputs/${name}_${part}.tsv`));
const says = (text: string) =>
  `${DRAWN} && document.querySelector(".headline").textContent.includes("${text}")`;

const RULES = "hle:95,hle:99,hle:99.9,ancombc2:none,ancombc2:holm,ancombc2:bh";

const paper = (files: string[]) => async (page: Page) => {
  await page.drop(...files);
  if (files === designed) {
    await page.compareBy("Group");
    await page.choose("Samples are", "Independent");
  }
  await page.click("The paper's settings");
};

const model = (name: string) => ({
  act: (page: Page) => page.choose("Markers by", name),
  ready: says(name),
  undo: (page: Page) => page.choose("Markers by", "HLE-CI"),
});

const simulation = (tab: string, number: number) => ({
  async setUp(page: Page) {
    await page.go("simulate");
    await page.click(tab);
  },
  act: (page: Page) => page.click(`Rerun Table ${number}`),
  ready: FINISHED,
});

/** `peers` holds a name, its arguments or its recorded time, and a target. */
const WORKLOADS = [
  {
    name: "A1",
    title: "ANCOM-BC2, 343 x 273",
    setUp: paper(ibd),
    ...model("ANCOM-BC2"),
    words: ["analyze", ...input("ibd_mixed"), "--joint-ranks", "--method", "ancombc2"],
    peers: [["scikit-bio, no sensitivity check", ["bias_corrected", ...input("ibd_mixed")], 3]],
  },
  {
    name: "A2",
    title: "ALDEx2, 208 x 273",
    setUp: (page: Page) => page.drop(...input("ibd_genus")),
    ...model("ALDEx2"),
    words: ["analyze", ...input("ibd_genus"), "--method", "aldex2"],
    peers: [
      ["R, as recorded", 9000, 10],
      ["scikit-bio", ["dirichlet", ...input("ibd_genus")], 2],
    ],
  },
  {
    name: "A3",
    title: "The paper's Table 6",
    async setUp(page: Page) {
      await paper(ibd)(page);
      await page.click("Compare");
      await page.click("LinDA");
    },
    act: (page: Page) => page.click("Run rediscovery"),
    ready: FINISHED,
    words: ["rediscover", ...ibd, "--preset", "paper", "--methods", RULES],
    peers: [["scikit-bio, ANCOM-BC2 alone", ["subsets", ...input("ibd_mixed")], 3]],
  },
  {
    name: "S1",
    title: "The paper's Table 1",
    ...simulation("False positives", 1),
    words: ["simulate", "null"],
    peers: [["NumPy and SciPy", ["table_1"], 4]],
  },
  {
    name: "S2",
    title: "The paper's Table 3",
    ...simulation("Rare markers", 3),
    words: ["simulate", "markers"],
    peers: [],
  },
  {
    name: "D1",
    title: "Bray-Curtis, PCoA and three tests",
    async setUp(page: Page) {
      await page.drop(...ibd);
      await page.choose("Equalise depth", "Never");
      await page.click("Overview");
      await page.choose("Distance", "Jaccard");
    },
    act: (page: Page) => page.choose("Distance", "Bray-Curtis"),
    ready: `document.querySelector(".findings").textContent.includes("Bray-Curtis: ANOSIM")`,
    undo: (page: Page) => page.choose("Distance", "Jaccard"),
    words: ["diversity", ...ibd, "--rarefy", "none", "--metrics", "braycurtis", "--no-auc"],
    peers: [["scikit-bio, one test", ["distances", ...ibd], 2]],
  },
  ...[
    [
      "plain",
      "Confidence level",
      "99%",
      "99% HLE",
      (page: Page) => page.choose("Confidence level", "95%"),
      [],
    ],
    [
      "paired",
      "Samples are",
      "Paired",
      "pairs by",
      (page: Page) => page.choose("Samples are", "Independent"),
      ["--pair", "Family"],
    ],
    [
      "stratified",
      "Stratify by",
      "Block",
      "strata",
      (page: Page) => page.click("Remove Block"),
      ["--stratify", "Block"],
    ],
  ].map(([design, label, option, text, undo, words]) => ({
    name: "P",
    title: `The paper's settings, ${design}`,
    setUp: paper(designed),
    act: (page: Page) => page.choose(label, option),
    ready: says(text),
    undo,
    words: ["analyze", ...designed, "--group", "Group", "--preset", "paper", ...words],
    peers: [],
  })),
];

export const METHODS = WORKLOADS.filter(({ name }) => existsSync(IBD) || name.startsWith("S"));

export async function timeMethods(browser, workloads) {
  table(
    "One worker or thread, from the click to the drawn result, ms",
    "Workload",
    "Page",
    "Command",
    "Peer",
    "Ratio (target)",
  );
  for (const { name, title, setUp, act, ready, undo, words, peers } of workloads) {
    const page = await Page.open(browser, { before: withWorkers(1) });
    await setUp(page);
    const ours = await median(async () => {
      const time = await timeOnPage(page, () => act(page), ready);
      await undo?.(page);
      return time;
    });
    await page.tab.close();
    const timed = peers.map(([library, run, target]) => [
      library,
      Array.isArray(run) ? peer(...run) : run,
      target,
    ]);
    const [names, ratios] = [
      timed.map(([library, time]) => `${library} ${ms(time)}`),
      timed.map(([, time, target]) => ratio(time, ours, target)),
    ];
    row(
      `${name}: ${title}`,
      ms(ours),
      ms(timeCommand(...words, "--threads", "1")),
      names.join("; "),
      ratios.join("; "),
    );
  }
}
