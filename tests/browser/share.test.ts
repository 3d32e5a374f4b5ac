import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Encrypter } from "age-encryption";
import { strFromU8, unzipSync } from "fflate";
import which from "which";
import { FIXTURES, PAGE, type Page, scratchFile } from "./page";
import { assertSameTable, COMMAND, command, inBothBrowsers, pageTest } from "./suite";

const TSV = "Download the table as TSV";
const SHARE = "Download the shared page";
const HOSTILE = `=cmd</script><img src=x onerror=alert(1)>'"$(touch x)`;
const PASSPHRASE = "seven quiet otters";

/** Pairs of unequal depth, with CANARY in every ID, file name and unused label. */
function secretStudy(group = "case", feature = "Akkermansia") {
  const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;
  const ids = Array.from({ length: 24 }, (_, sample) => `CANARY-${(sample * 7) % 24}`);
  const count = (row: number, sample: number) =>
    ((row * 31 + sample * sample * 17) % 23) * (sample % 2 ? 3 + 9 * Number(row < 3) : 1);
  const rows = Array.from({ length: 30 }, (_, row) => [
    quoted(row ? `F${row}` : feature),
    ...ids.map((_, sample) => count(row, sample)),
  ]);
  const samples = ids.map((id, sample) => [
    id,
    quoted(sample % 2 ? group : "control"),
    `CANARYP${sample >> 1}`,
    `CANARY ward ${sample}`,
  ]);
  const write = (lines: unknown[][]) => lines.map((line) => line.join("\t")).join("\n");
  const table = scratchFile("CANARY table.tsv", write([["id", ...ids], ...rows]));
  const metadata = join(dirname(table), "-CANARY's.tsv");
  writeFileSync(metadata, write([["sample", "Group", "Patient", "CANARY_ward"], ...samples]));
  return [table, metadata];
}

async function load(page: Page, files = secretStudy()) {
  await page.drop(...files);
  await page.click("Continue");
  return files;
}

async function share(page: Page, level?: string, passphrase?: string) {
  await page.click("Save and share");
  if (level) await page.click(level);
  if (passphrase) await page.tab.type(".share input[type=text]", passphrase);
  return scratchFile("shared.html", await page.download(SHARE));
}

async function tableOf(page: Page) {
  await page.tab.waitForSelector(".findings");
  await page.idle();
  await page.click("Results");
  return String(await page.download(TSV));
}

const payloadOf = (file: string) =>
  Buffer.from(/id="analysis">([^<]*)/.exec(readFileSync(file, "utf8"))[1], "base64");
const unpacked = (archive: Uint8Array) =>
  Object.fromEntries(Object.entries(unzipSync(archive)).map(([name, bytes]) => [name, strFromU8(bytes)]));

inBothBrowsers(
  "an analysis keeps its numbers through saving, sharing and sharing again",
  async (page, open) => {
    await load(page);
    const first = await tableOf(page);
    assert.match(await page.text(".headline"), /rarefied to its shallower sample/);
    await page.click("Save and share");
    await page.tab.type("textarea", "A note");
    const saved = scratchFile("study.hlebox", await page.download("Save the analysis"));
    assertSameTable(command("analyze", saved), first);
    const shared = await share(page);

    const reopened = await open({});
    await reopened.drop(saved);
    assert.equal(await tableOf(reopened), first);
    const second = await open({ file: shared });
    assert.equal(await tableOf(second), first);
    assert.match(await second.text(".provenance"), /equal the saved ones.*A note/);
    await second.choose("Confidence level", "80%");
    const changed = await tableOf(second);
    assert.notEqual(changed, first);
    const again = await share(second);
    assert.equal(await tableOf(await open({ file: again })), changed);
    assertSameTable(command("analyze", again), changed);
  },
);

inBothBrowsers("a shared file holds only what its level says", async (page, open) => {
  await load(page);
  await page.click("Overview");
  await page.choose("Samples left out", "CANARY-3");
  const coded = await share(page);
  const { columns } = JSON.parse(unpacked(payloadOf(coded))["study.json"]).metadata;
  const previewed = await page.tab.$$eval(".disclosed-columns .values", (lists) =>
    lists.map((list) => list.textContent.split(/, | and \d+ more/)),
  );
  assert.deepEqual(
    previewed,
    columns.map(({ labels }) => labels),
  );
  assert.doesNotMatch(readFileSync(coded, "utf8") + JSON.stringify(unpacked(payloadOf(coded))), /CANARY/);
  assert.match(JSON.stringify(unpacked(payloadOf(await share(page, "Everything")))), /CANARY ward.*|sha256/);

  const resultsOnly = await share(page, "Results only");
  const files = unpacked(payloadOf(resultsOnly));
  assert.deepEqual(Object.keys(files), ["hlebox.json", "summary.json", "results.tsv"]);
  assert.doesNotMatch(JSON.stringify(files), /CANARY|[1-9]\d{3}\d*(\\t|e)|0\.0*[1-9]\d{3}/);
  const reader = await open({ file: resultsOnly });
  await reader.tab.waitForSelector(".exhibit canvas");
  assert.match(await reader.text(".finding"), /of 30 features differ/);
});

inBothBrowsers("an encrypted file opens only with its passphrase, and only if whole", async (page, open) => {
  await load(page);
  const table = await tableOf(page);
  const file = await share(page, "Everything", PASSPHRASE);
  const payload = payloadOf(file);
  assert.doesNotMatch(
    readFileSync(file, "utf8") + payload.toString("latin1"),
    /CANARY|Akkermansia|hlebox\.json/,
  );
  const enter = async (reader: Page, passphrase: string) => {
    await reader.tab.locator("[type=password]").fill(passphrase);
    await reader.click("Open it");
  };
  const reader = await open({ file });
  await enter(reader, "eight loud otters");
  assert.match(await reader.text(".problems"), /does not open the file/);
  await enter(reader, PASSPHRASE);
  assert.equal(await tableOf(reader), table);
  payload[payload.length - 40] ^= 1;
  await reader.drop(scratchFile("altered.age", payload));
  await enter(reader, PASSPHRASE);
  assert.match(await reader.text(".problems"), /was altered/);
});

pageTest("a column's real values leave only once it is ticked", async (page, open) => {
  const [table] = secretStudy();
  const row = (sample: number) =>
    `CANARY-${sample}\t${sample % 2 ? "case" : "control"}\tCANARY ward ${sample % 3}\t${7000 + sample * 3}.125`;
  const rows = Array.from({ length: 24 }, (_, sample) => row(sample));
  await page.drop(table, scratchFile("m.tsv", ["sample\tGroup\tWard\tAge", ...rows].join("\n")));
  await page.choose("Keep only", "Ward: CANARY ward 0");
  await page.choose("Keep only", "Ward: CANARY ward 1");
  await page.choose("Stratify by", "Age");
  const textOf = (file: string) => JSON.stringify(unpacked(payloadOf(file)));
  const tick = (column: string) => page.tab.click(`[aria-label="Share real values of ${column}"]`);
  assert.doesNotMatch(textOf(await share(page, "Results only")), /CANARY|bins at 7,?0/);
  assert.doesNotMatch(textOf(await share(page, "Coded")), /CANARY|70\d\d\.125|bins at 7,?0/);
  await tick("Ward");
  assert.match(textOf(await share(page)), /CANARY ward 2/);
  await tick("Ward");

  await page.choose("Markers by", "LinDA");
  await page.tab.waitForSelector(".disclosed-columns .needed");
  assert.ok(await page.tab.$(".share .primary:disabled"));
  await tick("Age");
  const file = await share(page);
  assert.match(textOf(file), /7003\.125/);
  assert.doesNotMatch(textOf(file), /CANARY/);
  const reader = await open({ file });
  await reader.tab.waitForSelector(".provenance");
  assert.match(await reader.text(".provenance"), /equal the saved ones/);
});

pageTest(
  "the passphrase is kept, encrypts a saved analysis, and opens it in either form",
  async (page, open) => {
    const composed = "crème brûlée".normalize("NFC");
    const decomposed = composed.normalize("NFD");
    const buttons = () => page.text(".share button");
    await load(page);
    const table = await tableOf(page);
    await page.click("Save and share");
    assert.match(await buttons(), /page, not encrypted.*analysis, not encrypted.*zip, not encrypted/s);
    const plain = await page.download("Save the analysis");
    await page.tab.type(".share input[type=text]", decomposed);
    await page.click("Results");
    await page.click("Save and share");
    assert.match(await buttons(), /page, encrypted.*analysis, encrypted.*zip, not encrypted/s);
    assert.match(payloadOf(await share(page)).toString("latin1"), /^age-encryption/);
    const saved = await page.download("Save the analysis");

    // Earlier releases encrypted with the passphrase as it was typed.
    const encrypter = new Encrypter();
    encrypter.setScryptWorkFactor(10);
    encrypter.setPassphrase(decomposed);
    const older = await encrypter.encrypt(plain);
    for (const [bytes, typed] of [
      [saved, composed],
      [saved, decomposed],
      [older, composed],
    ] as const) {
      const reader = await open({});
      await reader.drop(scratchFile("analysis.hlebox.age", bytes));
      await reader.tab.locator("[type=password]").fill(typed);
      await reader.click("Open it");
      assert.equal(await tableOf(reader), table);
    }
  },
);

pageTest("captions, methods and the report count the samples left out, and name none", async (page) => {
  await load(page);
  await page.click("Overview");
  await page.choose("Samples left out", "CANARY-3");
  assert.match(await page.text(".exhibit .notes"), /CANARY-3/);
  await page.click("Compare");
  await page.click("Save and share");
  const zip = unpacked(await page.download("Download all as a zip"));
  assert.match(zip["captions.txt"], /excluded by hand: 1 sample\./);
  assert.doesNotMatch(zip["captions.txt"] + zip["methods.txt"] + (await page.text(".report")), /CANARY/);
});

pageTest(
  "the stock age tool opens the payload",
  async (page) => {
    await load(page);
    const table = await tableOf(page);
    const folder = dirname(scratchFile("payload.age", payloadOf(await share(page, undefined, PASSPHRASE))));
    // age reads a passphrase only from a terminal, which `script` provides.
    spawnSync("script", ["-qec", "age -d -o plain.hlebox payload.age", "/dev/null"], {
      cwd: folder,
      input: `${PASSPHRASE}\n`,
    });
    assertSameTable(command("analyze", join(folder, "plain.hlebox")), table);
  },
  { skip: !(process.platform === "linux" && which.sync("age", { nothrow: true })) && "age is not on PATH" },
);

inBothBrowsers(
  "hostile names stay text everywhere, and the command gives the exported table",
  async (page, open) => {
    const files = await load(page, secretStudy(HOSTILE, `${HOSTILE} Бактерия 菌`));
    await page.click("Use the paper's rule");
    await page.choose("Reference group", HOSTILE);
    await page.choose("Scale", "Centred log ratio (CLR)");
    await page.choose("Adjust the p-values of all tests", "Holm");
    await page.click("Save and share");
    await page.tab.type("textarea", HOSTILE);
    const bytes = await page.download("Download all as a zip");
    const [zip, binary] = [unpacked(bytes), unzipSync(bytes)];
    assert.match(zip["charts/forest.svg"], /=cmd&lt;\/scr.*рия 菌/);
    assert.doesNotMatch(zip["charts/boxes.svg"], /<img|<\/script/);
    assert.match(zip["tables/results.tsv"], /\n"'=cmd/);
    assert.doesNotMatch(unpacked(binary["tables/results.xlsx"])["xl/worksheets/sheet1.xml"], /<f>/);
    assert.match(zip["methods.txt"], /12 pairs by Patient.*geometric mean.*\[2\] Hodges JL/s);
    assert.match(zip["captions.txt"], /^volcano\nVolcano chart of 30 features/);
    assert.ok(zip["charts/volcano.pdf"].startsWith("%PDF") && zip["charts/volcano.png"].includes("pHYs"));
    assert.equal(Buffer.from(binary["charts/volcano.png"]).readUInt32BE(16), Math.round((180 / 25.4) * 300));

    const folder = dirname(files[0]);
    execFileSync("sh", ["-c", zip["command.sh"]], {
      cwd: folder,
      env: { PATH: `${dirname(COMMAND)}:${process.env.PATH}` },
      stdio: "pipe",
    });
    assertSameTable(
      readFileSync(join(folder, "hlebox-results/results.tsv"), "utf8"),
      zip["tables/results.tsv"],
    );
    assert.throws(() => statSync(join(folder, "x")));
    const reader = await open({ file: await share(page) });
    await tableOf(reader);
    assert.equal(await reader.text(".provenance .written"), HOSTILE);
    assert.equal(await reader.tab.$("img[src=x]"), null);
  },
);

pageTest("no label of an exported chart is clipped or overlaps another", async (page) => {
  await page.click("Try an example");
  await page.counts();
  for (const view of ["Overview", "Compare", "Save and share"]) {
    await page.click(view);
    await page.idle();
  }
  for (const width of ["85", "120", "180"]) {
    await page.enter("Width of charts, mm", width);
    const charts = Object.entries(unpacked(await page.download("Download all as a zip"))).filter(([name]) =>
      name.endsWith(".svg"),
    );
    assert.ok(charts.length >= 14);
    const faults = await page.tab.evaluate(
      (charts) =>
        charts.flatMap(([name, text]) => {
          const svg = document.body.appendChild(
            new DOMParser().parseFromString(text, "image/svg+xml").documentElement,
          );
          const frame = svg.getBoundingClientRect();
          const labels = [...svg.querySelectorAll("text")]
            .filter((label) => label.textContent.trim())
            .map((label) => ({ text: label.textContent.trim(), box: label.getBoundingClientRect() }));
          svg.remove();
          const clipped = labels.filter(
            ({ box }) =>
              box.left < frame.left - 1 ||
              box.right > frame.right + 1 ||
              box.top < frame.top - 1 ||
              box.bottom > frame.bottom + 1,
          );
          const overlapping = labels.filter(({ box: a }, index) =>
            labels
              .slice(0, index)
              .some(
                ({ box: b }) =>
                  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
                  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2,
              ),
          );
          return [...clipped, ...overlapping].map(({ text }) => `${name}: ${text}`);
        }),
      charts,
    );
    assert.deepEqual(faults, [], `at ${width} mm: ${faults.join("; ")}`);
  }
});

pageTest(
  "the app downloads whole, a link holds only settings, and unsaved work is asked about",
  async (page, open) => {
    assert.ok(statSync(PAGE).size < 5e6);
    assert.match(String(await page.download("Licences")), /plotters.*preact/s);
    const files = await load(page);
    await page.choose("Confidence level", "99%");
    await page.click("Save and share");
    const link = await page.tab.$$eval(".copyable textarea", (boxes) => boxes[1].value);
    assert.doesNotMatch(link, /CANARY|Patient|Group|control/);
    const isAsked = () =>
      page.tab.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    assert.ok(await isAsked());
    await page.download("Save the analysis");
    assert.ok(!(await isAsked()));

    const app = await page.download("Download this app");
    assert.doesNotMatch(String(app), /CANARY/);
    const copy = await open({ file: scratchFile("app.html", app), fragment: link });
    await load(copy, files);
    assert.match(await copy.text(".headline"), /99% HLE-CI/);
  },
);

pageTest("each format's fixtures open whole, and a damaged file costs nothing", async (page) => {
  const fixture = join(FIXTURES, "saved/format-1.hlebox");
  await page.drop(fixture);
  const table = await tableOf(page);
  assert.match(await page.text(".provenance"), /equal the saved ones/);
  await page.drop(scratchFile("cut.hlebox", readFileSync(fixture).subarray(0, 900)));
  await page.tab.waitForSelector("::-p-text(it is damaged)");
  assert.equal(await tableOf(page), table);
  await page.drop(join(FIXTURES, "saved/format-1-results.hlebox"));
  await page.tab.waitForSelector("::-p-text(Results only, rounded)");
});
