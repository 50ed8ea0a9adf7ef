//! Reads the records of LLVM's bitstream container, as far as listing a module's symbols needs.
//!
//! A stream is a tree of blocks that hold records. A record is a list of numbers, written in full or
//! by a layout that its block defined earlier. Every function returns `None` for a damaged stream.

/// A record that lies directly in a top-level block. Its first field is its kind.
pub(super) struct Record<'a> {
    pub block: u64,
    pub fields: Vec<u64>,
    pub blob: &'a [u8],
}

#[derive(Clone, Copy)]
enum Field {
    Literal(u64),
    Fixed(usize),
    Variable(usize),
    /// A count, and then that many of the layout's last field.
    Array,
    Blob,
}

/// The records of the top-level blocks that have these ids, in a stream without its magic number.
pub(super) fn records<'a>(stream: &'a [u8], blocks: &[u64]) -> Option<Vec<Record<'a>>> {
    let (mut bits, mut records) = (Bits { bytes: stream, at: 0 }, Vec::new());
    while bits.fixed(2) == Some(ENTER_BLOCK) {
        let (block, width, body) = bits.block()?;
        if blocks.contains(&block) {
            Bits { bytes: body, at: 0 }.read_block(block, width, &mut records)?;
        }
    }
    Some(records)
}

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_LAYOUT: u64 = 2;
const FULL_RECORD: u64 = 3;

struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Bits<'a> {
    fn read_block(
        &mut self,
        block: u64,
        width: usize,
        records: &mut Vec<Record<'a>>,
    ) -> Option<()> {
        let mut layouts = Vec::new();
        loop {
            let layout: &[Field] = match self.fixed(width)? {
                END_BLOCK => return Some(()),
                ENTER_BLOCK => {
                    self.block()?;
                    continue;
                }
                DEFINE_LAYOUT => {
                    let count = self.variable(5)?;
                    layouts.push((0..count).map(|_| self.field()).collect::<Option<Vec<_>>>()?);
                    continue;
                }
                FULL_RECORD => &[Field::Variable(6), Field::Array, Field::Variable(6)],
                id => layouts.get((id - FULL_RECORD - 1) as usize)?,
            };
            records.push(self.record(block, layout)?);
        }
    }

    /// Steps over a block, and gives its id, the width of its entries' ids, and its content.
    fn block(&mut self) -> Option<(u64, usize, &'a [u8])> {
        let (id, width) = (self.variable(8)?, self.variable(4)?);
        self.at = self.at.next_multiple_of(32);
        let words = self.fixed(32)?;
        Some((id, width as usize, self.aligned(words * 4)?))
    }

    fn field(&mut self) -> Option<Field> {
        if self.fixed(1)? == 1 {
            return self.variable(8).map(Field::Literal);
        }
        Some(match self.fixed(3)? {
            1 => Field::Fixed(self.variable(5)? as usize),
            2 => Field::Variable(self.variable(5)? as usize),
            3 => Field::Array,
            // A character of a small alphabet.
            4 => Field::Fixed(6),
            5 => Field::Blob,
            _ => return None,
        })
    }

    fn record(&mut self, block: u64, layout: &[Field]) -> Option<Record<'a>> {
        let mut record = Record { block, fields: Vec::new(), blob: &[] };
        for &field in layout {
            match field {
                Field::Array => {
                    let count =
                        self.variable(6).filter(|&count| count <= self.bytes.len() as u64 * 8)?;
                    for _ in 0..count {
                        record.fields.push(self.number(*layout.last()?)?);
                    }
                    break;
                }
                Field::Blob => {
                    record.blob = self.variable(6).and_then(|length| self.aligned(length))?
                }
                _ => record.fields.push(self.number(field)?),
            }
        }
        Some(record)
    }

    fn number(&mut self, field: Field) -> Option<u64> {
        match field {
            Field::Literal(value) => Some(value),
            Field::Fixed(width) | Field::Variable(width @ 0) => self.fixed(width),
            Field::Variable(width) => self.variable(width),
            Field::Array | Field::Blob => None,
        }
    }

    /// Bytes that start and end on a boundary of 32 bits.
    fn aligned(&mut self, length: u64) -> Option<&'a [u8]> {
        let start = self.at.next_multiple_of(32) / 8;
        let bytes = self.bytes.get(start..)?.get(..usize::try_from(length).ok()?)?;
        self.at = (start + bytes.len()).next_multiple_of(4) * 8;
        Some(bytes)
    }

    fn fixed(&mut self, width: usize) -> Option<u64> {
        (0..Some(width).filter(|&width| width <= 32)?).try_fold(0, |value, place| {
            let bit = self.bytes.get(self.at / 8)? >> (self.at % 8) & 1;
            self.at += 1;
            Some(value | u64::from(bit) << place)
        })
    }

    /// A number in chunks, each with a top bit that says whether another follows.
    fn variable(&mut self, width: usize) -> Option<u64> {
        let (mut value, mut place) = (0, 0);
        loop {
            value |= self.fixed(width - 1)?.checked_shl(place)?;
            place += width as u32 - 1;
            if self.fixed(1)? == 0 {
                return Some(value);
            }
        }
    }
}
