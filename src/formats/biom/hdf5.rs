//! BIOM 2.1: HDF5, with the matrix in compressed sparse rows.

use hdf5_reader::{Dataset, Datatype, H5Type, Hdf5File, OpenOptions};

use super::{damaged, push, side, table};
use crate::formats::matrix::{Annotation, Side};
use crate::formats::part::{Content, Input, Item};
use crate::formats::{ReadError, limits, newick};
use crate::study::Sparse;

/// No compression packs more values than this into a byte of the file.
const MOST_VALUES_PER_BYTE: u64 = 300;

pub fn open(input: &Input, start: &[u8]) -> Option<Result<Vec<Item>, ReadError>> {
    start.starts_with(b"\x89HDF\r\n").then(|| File::new(input.bytes()?)?.read())
}

struct File {
    hdf5: Hdf5File,
    size: u64,
}

impl File {
    fn new(bytes: Vec<u8>) -> Result<Self, ReadError> {
        let size = bytes.len() as u64;
        let most = (size * 1100).min(limits::HELD_BYTES.most) as usize;
        let options = OpenOptions::default().with_max_read_bytes(most).with_max_chunk_bytes(most);
        let hdf5 = Hdf5File::from_vec_with_options(bytes, options).map_err(damaged)?;
        if hdf5.superblock().eof_address > size {
            return Err(damaged("its end is missing"));
        }
        Ok(Self { hdf5, size })
    }

    fn read(&self) -> Result<Vec<Item>, ReadError> {
        let (rows, columns) = (self.side("observation")?, self.side("sample")?);
        let matrix = |name: &str| {
            let dataset = self.hdf5.dataset(&format!("observation/matrix/{name}")).map_err(damaged)?;
            limits::VALUES.check(dataset.num_elements().map_err(damaged)?)?;
            self.numbers(&dataset)
        };
        let (data, indices, starts) = (matrix("data")?, matrix("indices")?, matrix("indptr")?);
        let is_whole = starts.len() == rows.ids.len() + 1 && starts.is_sorted() && starts[0] == 0.0;
        if !is_whole || indices.len() != data.len() || starts[rows.ids.len()] != data.len() as f64 {
            return Err(damaged("its matrix does not fit its IDs"));
        }
        let mut values = Sparse::with_room(columns.ids.len(), data.len());
        for row in starts.windows(2) {
            (row[0] as usize..row[1] as usize)
                .try_for_each(|cell| push(&mut values, indices[cell], data[cell]))?;
            values.end_row();
        }
        let mut items = vec![Item::new("BIOM 2.1", table(rows, columns, values))];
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

    /// None if the group is absent, as metadata may be.
    fn datasets(&self, group: &str) -> Result<Vec<Dataset>, ReadError> {
        self.hdf5.group(group).map_or(Ok(Vec::new()), |group| group.datasets().map_err(damaged))
    }

    /// Checks a dataset's declared size before anything is allocated for it.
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
        dataset.read_strings().or_else(|error| match self.numbers(dataset) {
            Ok(numbers) => Ok(numbers.iter().map(f64::to_string).collect()),
            Err(_) => Err(damaged(error)),
        })
    }

    fn numbers(&self, dataset: &Dataset) -> Result<Vec<f64>, ReadError> {
        fn read_as<T: H5Type + Copy>(
            dataset: &Dataset,
            widen: fn(T) -> f64,
        ) -> Result<Vec<f64>, hdf5_reader::error::Error> {
            Ok(dataset.read_array::<T>()?.iter().map(|&value| widen(value)).collect())
        }
        if self.is_empty(dataset)? {
            return Ok(Vec::new());
        }
        let read = match dataset.dtype() {
            Datatype::FloatingPoint { size: 4, .. } => read_as::<f32>(dataset, f64::from),
            Datatype::FixedPoint { size: 8, signed: true, .. } => {
                read_as::<i64>(dataset, |value| value as f64)
            }
            Datatype::FixedPoint { size: 8, .. } => read_as::<u64>(dataset, |value| value as f64),
            Datatype::FixedPoint { size: 4, signed: true, .. } => read_as::<i32>(dataset, f64::from),
            Datatype::FixedPoint { size: 4, .. } => read_as::<u32>(dataset, f64::from),
            Datatype::FixedPoint { size: 2, signed: true, .. } => read_as::<i16>(dataset, f64::from),
            Datatype::FixedPoint { size: 2, .. } => read_as::<u16>(dataset, f64::from),
            // h5py stores true and false as an enumeration in one byte.
            Datatype::FixedPoint { size: 1, .. } | Datatype::Enum { .. } => {
                dataset.read_raw_bytes().map(|bytes| bytes.into_iter().map(f64::from).collect())
            }
            _ => dataset.read_array::<f64>().map(|values| values.into_raw_vec_and_offset().0),
        };
        read.map_err(damaged)
    }
}
