//! Files and links of the first release open with the settings that they were made with.

use hlebox::analysis::Spec;
use hlebox::driver;
use hlebox::saved::{Saved, settings_of_link};

use crate::support::{fixtures, spec_of};

/// The defaults of the first release. Its files keep them, whatever the defaults are now.
const FIRST_DEFAULTS: &str = "--method ancombc2 --structural-zeros off --sensitivity replace \
    --method linda --zeros adaptive --winsorise false --method aldex2 --gamma 0 --instances 128 \
    --method hle --rule interval --keep-host --min-reads 0 \
    --confidence 0.95 --bins 4 --min-prevalence 0.1 --rarefy common --seed 1";

/// Each fixture's name, and the options that it was saved with. The inputs are parts of the other fixtures.
const FILES: [(&str, &str); 9] = [
    (
        "ancombc2",
        "--group group --method ancombc2 --stratify age --structural-zeros bound --sensitivity refit --adjust bh --confidence 0.9",
    ),
    ("ancombc2-defaults", "--group group --method ancombc2 --test severe"),
    (
        "linda",
        "--group Group --method linda --pair Pair --zeros impute --winsorise --adjust holm --min-prevalence 0.3",
    ),
    // Format 1 had one column of loads, which ALDEx2 and the HLE-CI shared.
    (
        "aldex2",
        "--group Group --independent --load Load --method aldex2 --load Load --gamma 0.3 --instances 16 --seed 5",
    ),
    (
        "aldex2-guessed-load",
        "--group Group --independent --scale load --method aldex2 --load Load --instances 16",
    ),
    ("spike-in", "--group Group --subject Mouse --denominator ASV00 --spike 500 --rarefy none --exclude S03"),
    ("one-group-each", "--group Group --subject Pair --one-group-each --stratify Site --seed 3"),
    ("calibrated", "--group Group --scale clr --where Site 0 Site 1"),
    ("three-groups", "--group group --all-pairs --stratify age --bins 2 --rarefy 500"),
];

fn first_release_spec(options: &str) -> Spec {
    spec_of(&format!("{FIRST_DEFAULTS} {options}"))
}

fn open(name: &str) -> Saved {
    Saved::open(&std::fs::read(fixtures("saved").join(format!("format-1-{name}.hlebox"))).unwrap()).unwrap()
}

#[test]
fn each_file_opens_with_its_settings_and_gives_its_results_again() {
    for (name, options) in FILES {
        let Saved { manifest, study, results } = open(name);
        let spec = manifest.settings.unwrap().spec;
        assert_eq!(manifest.format, 1);
        assert_eq!(spec, first_release_spec(options), "{name}");
        let verdict = results.compare_with(&driver::analyze(&study.unwrap(), &spec).unwrap());
        assert!(verdict.text.contains("equal the saved ones"), "{name}: {}", verdict.text);
    }
}

#[test]
fn efficiencies_and_a_tree_come_with_the_file() {
    let study = open("calibrated").study.unwrap();
    assert_eq!(study.bias.unwrap().taxa, ["ASV0", "ASV1", "ASV2"]);
    assert_eq!(study.tree.unwrap().tips().count(), 71);
}

const LINK: &str = r#"{"recipe":{"allPairs":false,"subset":[],"excluded":[],
    "design":{"units":"unsaid","strata":[],"bins":4},"rank":"genus","rarefy":{"depth":5000},"minPrevalence":0.25,
    "dropUnclassified":true,"scale":"clr","calibrate":true},"method":"linda",
    "model":{"adjustment":"holm","jointRanks":false,"structuralZeros":"off","sensitivity":"replace",
    "zeros":"impute","winsorise":true,"gamma":0,"instances":128},"confidence":0.99,"seed":42}"#;

#[test]
fn a_link_opens_with_its_settings_and_without_names() {
    let expected = first_release_spec(
        "--method linda --zeros impute --winsorise --adjust holm --rank genus --rarefy 5000 \
         --min-prevalence 0.25 --drop-unclassified --scale clr --confidence 0.99 --seed 42",
    );
    assert_eq!(settings_of_link(LINK).unwrap().spec, expected);
    let with_names = LINK.replace(r#""excluded":[]"#, r#""excluded":["S1"],"group":"Diet""#);
    assert_eq!(settings_of_link(&with_names).unwrap().spec, expected);
    for mangled in [&LINK[..200], &LINK.replace("0.99", "99"), &LINK.replace("impute", "guess")] {
        assert_eq!(settings_of_link(mangled), None, "{mangled}");
    }
}
