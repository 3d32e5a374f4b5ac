//! Reads BIOM 2.1, which is an HDF5 file with the matrix in compressed sparse rows.

use std::convert::identity;

use hdf5_reader::{Dataset, Datatype, H5Type, Hdf5File, OpenOptions};

use super::{as_index, damaged, side, table};
use crate::formats::limits::Allowance;
use crate::formats::matrix::{Annotation, Side};
use crate::formats::part::{Content, InputFile, Item};
use crate::formats::{ReadError, limits, newick};
use crate::study::Sparse;

/// No compression packs more values than this into a byte of the file.
const MOST_VALUES_PER_BYTE: u64 = 300;

pub fn open(input: &InputFile, start: &[u8]) -> Option<Result<Vec<Item>, ReadError>> {
    start.starts_with(b"\x89HDF\r\n").then(|| BiomFile::new(input.bytes()?, &input.allowance)?.read())
}

struct BiomFile<'a> {
    hdf5: Hdf5File,
    size: u64,
    allowance: &'a Allowance,
}

impl<'a> BiomFile<'a> {
    fn new(bytes: Vec<u8>, allowance: &'a Allowance) -> Result<Self, ReadError> {
        let size = bytes.len() as u64;
        // Deflate shrinks data by little more than 1,000 times at best, so an honest file never needs a larger
        // read.
        let most = (size * 1100).min(limits::HELD_BYTES.most) as usize;
        let options = OpenOptions::default().with_max_read_bytes(most).with_max_chunk_bytes(most);
        let hdf5 = Hdf5File::from_vec_with_options(bytes, options).map_err(damaged)?;
        if hdf5.superblock().eof_address > size {
            return Err(damaged("its end is missing"));
        }
        Ok(Self { hdf5, size, allowance })
    }

    fn read(&self) -> Result<Vec<Item>, ReadError> {
        let rows = self.side("observation")?;
        let columns = self.side("sample")?;
        let values = self.matrix(columns.ids.len())?.filter(|values| values.height() == rows.ids.len());
        let values = values.ok_or_else(|| damaged("its matrix does not fit its IDs"))?;
        let mut items = vec![Item::new("BIOM 2.1", table(rows, columns, values)?)];
        for dataset in self.datasets("observation/group-metadata")? {
            let text = self.texts(&dataset)?.concat();
            if text.trim_start().starts_with('(') {
                let content = newick::parse(&text).map(Content::Tree);
                items.push(Item {
                    within: Some(dataset.name().to_owned()),
                    format: "Newick".into(),
                    content,
                });
            }
        }
        Ok(items)
    }

    fn matrix(&self, width: usize) -> Result<Option<Sparse>, ReadError> {
        let array = |name: &str| {
            let dataset = self.hdf5.dataset(&format!("observation/matrix/{name}")).map_err(damaged)?;
            self.allowance.values.limit.check(dataset.num_elements().map_err(damaged)?).map(|()| dataset)
        };
        let data = array("data")?;
        self.allowance.values.add(data.num_elements().map_err(damaged)?)?;
        let starts = self.numbers(&array("indptr")?, as_index)?;
        let columns = self.numbers(&array("indices")?, as_index)?;
        let starts = starts.into_iter().map(|start| start as usize).collect();
        Ok(Sparse::from_parts(width, starts, columns, self.numbers(&data, identity)?))
    }

    fn side(&self, axis: &str) -> Result<Side, ReadError> {
        let ids = self.texts(&self.hdf5.dataset(&format!("{axis}/ids")).map_err(damaged)?)?;
        let annotation = |dataset: &Dataset| {
            let cells = self.texts(dataset)?;
            // A lineage is a row of names, padded with empty ones.
            let width = dataset.shape().get(1).map_or(1, |&width| width.max(1) as usize);
            let cells =
                cells.chunks(width).map(|names| names.join(";").trim_end_matches(';').trim().to_owned());
            Ok(Annotation { name: dataset.name().replace("@@SLASH@@", "/"), cells: cells.collect() })
        };
        let mut annotations = self
            .datasets(&format!("{axis}/metadata"))?
            .iter()
            .map(annotation)
            .collect::<Result<Vec<_>, ReadError>>()?;
        annotations.retain(|annotation| !annotation.cells.is_empty());
        annotations.sort_by(|a, b| a.name.cmp(&b.name));
        side(ids, annotations)
    }

    /// Lists the datasets in a group. The list is empty if the group is absent, as metadata may be.
    fn datasets(&self, group: &str) -> Result<Vec<Dataset>, ReadError> {
        self.hdf5.group(group).map_or(Ok(Vec::new()), |group| group.datasets().map_err(damaged))
    }

    /// Tells whether a dataset is empty. It fails if the declared size is impossible, before memory is allocated
    /// for it.
    fn is_empty(&self, dataset: &Dataset) -> Result<bool, ReadError> {
        match dataset.num_elements().map_err(damaged)? {
            count if count > self.size * MOST_VALUES_PER_BYTE => {
                Err(damaged(format!("{} is larger than the file", dataset.name())))
            }
            count => Ok(count == 0),
        }
    }

    fn texts(&self, dataset: &Dataset) -> Result<Vec<String>, ReadError> {
        if self.is_empty(dataset)? {
            return Ok(Vec::new());
        }
        limits::TEXT_CELLS.check(dataset.num_elements().map_err(damaged)?)?;
        let texts = dataset.read_strings().or_else(|error| match self.numbers(dataset, identity) {
            Ok(numbers) => Ok(numbers.iter().map(f64::to_string).collect()),
            Err(_) => Err(damaged(error)),
        })?;
        self.allowance.add_texts(&texts)?;
        Ok(texts)
    }

    fn numbers<N>(&self, dataset: &Dataset, convert: impl Fn(f64) -> N) -> Result<Vec<N>, ReadError> {
        /// Where the two types are of one size, the array is converted in place.
        fn read_as<T: H5Type, N>(
            dataset: &Dataset,
            convert: impl Fn(T) -> N,
        ) -> Result<Vec<N>, hdf5_reader::error::Error> {
            Ok(dataset.read_array_uncached()?.into_raw_vec_and_offset().0.into_iter().map(convert).collect())
        }
        if self.is_empty(dataset)? {
            return Ok(Vec::new());
        }
        let read = match dataset.dtype() {
            Datatype::FloatingPoint { size: 4, .. } => read_as(dataset, |value: f32| convert(value.into())),
            Datatype::FixedPoint { size: 8, signed: true, .. } => {
                read_as(dataset, |value: i64| convert(value as f64))
            }
            Datatype::FixedPoint { size: 8, .. } => read_as(dataset, |value: u64| convert(value as f64)),
            Datatype::FixedPoint { size: 4, signed: true, .. } => {
                read_as(dataset, |value: i32| convert(value.into()))
            }
            Datatype::FixedPoint { size: 4, .. } => read_as(dataset, |value: u32| convert(value.into())),
            Datatype::FixedPoint { size: 2, signed: true, .. } => {
                read_as(dataset, |value: i16| convert(value.into()))
            }
            Datatype::FixedPoint { size: 2, .. } => read_as(dataset, |value: u16| convert(value.into())),
            // h5py stores true and false as an enumeration in one byte.
            Datatype::FixedPoint { size: 1, .. } | Datatype::Enum { .. } => dataset
                .read_raw_bytes()
                .map(|bytes| bytes.into_iter().map(|byte| convert(byte.into())).collect()),
            _ => read_as(dataset, convert),
        };
        read.map_err(damaged)
    }
}
