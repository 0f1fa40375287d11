//! The discrimination net: a tree of tests, with an image at each node.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use shakmaty::Bitboard;

use crate::{Result, perception::Placed, store::KnowledgeFile};

/// The eye sees no more squares than this at once.
pub(super) const LARGEST: usize = 25;
pub(super) const ROOT: u32 = 0;
const SECTIONS: [&str; 2] = ["nodes", "images"];

/// Pieces in the order in which they are tested.
pub(super) type Pattern = ArrayVec<Placed, LARGEST>;

/// Where a template can take pieces that its image lacks.
#[derive(Clone, Copy, Default)]
pub(super) struct Slots {
    /// Any piece on these squares.
    pub squares: Bitboard,
    /// These kinds of piece on any square, a bit for each.
    pub kinds: u16,
}

impl Slots {
    pub fn any(self) -> bool {
        self.squares.any() || self.kinds != 0
    }
}

#[derive(Clone, Default)]
pub(super) struct Node {
    pub parent: u32,
    /// How many tests lead here. They are the first pieces of the image.
    pub depth: u8,
    pub image: Pattern,
    pub slots: Slots,
    /// How often it was recognised while the net was linked to moves.
    pub seen: u32,
    /// Its oldest child, and its parent's next, or [`ROOT`] for none.
    first: u32,
    next: u32,
    last: u32,
}

/// A node as it is stored. Of its image, the last test and what follows are in another section.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Stored {
    parent: u32,
    seen: u32,
    squares: u64,
    kinds: u16,
    pieces: u8,
}

/// What a pattern taught.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lesson {
    Discrimination,
    Familiarisation,
}

pub(super) struct Net {
    pub nodes: Vec<Node>,
    links: FxHashMap<(u32, Placed), u32>,
}

impl Net {
    pub fn new() -> Self {
        Self { nodes: vec![Node::default()], links: FxHashMap::default() }
    }

    #[inline(always)]
    pub fn node(&self, number: u32) -> &Node {
        &self.nodes[number as usize]
    }

    /// A node's children, oldest first, each with the piece that it tests for.
    pub fn children(&self, parent: u32) -> impl Iterator<Item = (u32, Placed)> {
        let real = |number: u32| Some(number).filter(|&number| number != ROOT);
        let numbers = std::iter::successors(real(self.node(parent).first), move |&child| real(self.node(child).next));
        numbers.map(move |child| (child, self.node(child).image[usize::from(self.node(parent).depth)]))
    }

    /// A node and those above it, without the root.
    pub fn path(&self, node: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(node), |&node| Some(self.node(node).parent)).take_while(|&node| node != ROOT)
    }

    /// Follows the links that test for a pattern's pieces in turn, as far as there are any.
    #[inline]
    pub fn recognise(&self, pattern: &[Placed]) -> u32 {
        let (Ok(node) | Err(node)) =
            pattern.iter().try_fold(ROOT, |node, &piece| self.links.get(&(node, piece)).copied().ok_or(node));
        node
    }

    /// Learns one thing from a pattern that was recognised at `node`, unless it holds nothing new.
    pub fn learn(&mut self, node: u32, pattern: &[Placed]) -> Option<Lesson> {
        let Node { depth, image, .. } = &mut self.nodes[node as usize];
        if image.starts_with(pattern) {
            return None;
        }
        if node != ROOT && pattern.starts_with(image) {
            image.push(pattern[image.len()]);
            return Some(Lesson::Familiarisation);
        }
        let tests = pattern[..=usize::from(*depth)].iter().copied().collect();
        self.add(node, tests);
        Some(Lesson::Discrimination)
    }

    fn add(&mut self, parent: u32, image: Pattern) {
        let (number, above) = (self.nodes.len() as u32, &mut self.nodes[parent as usize]);
        let (depth, elder) = (above.depth, std::mem::replace(&mut above.last, number));
        if elder == ROOT {
            above.first = number
        } else {
            self.nodes[elder as usize].next = number
        }
        self.links.insert((parent, image[usize::from(depth)]), number);
        self.nodes.push(Node { parent, depth: depth + 1, image, ..Node::default() });
    }

    pub fn sections(&self) -> [(String, Vec<u8>); 2] {
        let (mut nodes, mut images) = (Vec::new(), Vec::<u16>::new());
        for Node { parent, depth, image, slots, seen, .. } in &self.nodes[1..] {
            let own = &image[usize::from(*depth) - 1..];
            nodes.push(Stored {
                parent: *parent,
                seen: *seen,
                squares: slots.squares.0,
                kinds: slots.kinds,
                pieces: own.len() as u8,
            });
            images.extend(own.iter().map(|piece| piece.index() as u16));
        }
        [
            (SECTIONS[0].into(), bytemuck::pod_collect_to_vec(&nodes)),
            (SECTIONS[1].into(), bytemuck::pod_collect_to_vec(&images)),
        ]
    }

    pub fn load(file: &KnowledgeFile) -> Result<Self> {
        let (stored, mut net) = (bytemuck::pod_collect_to_vec::<u8, Stored>(file.section(SECTIONS[0])?), Self::new());
        let mut pieces =
            file.section(SECTIONS[1])?.as_chunks().0.iter().map(|&bytes| usize::from(u16::from_le_bytes(bytes)));
        net.nodes.reserve(stored.len());
        net.links.reserve(stored.len());
        for node in stored {
            let mut image = || {
                let parent = net.nodes.get(node.parent as usize).filter(|_| node.pieces > 0)?;
                let mut image = Pattern::try_from(&parent.image[..parent.depth.into()]).ok()?;
                for _ in 0..node.pieces {
                    image.try_push(Placed::from_index(pieces.next().filter(|&index| index < Placed::COUNT)?)).ok()?;
                }
                Some(image)
            };
            let image = image().ok_or_else(|| file.damaged("a node does not fit the net"))?;
            net.add(node.parent, image);
            let added = net.nodes.last_mut().expect("one was added");
            (added.slots, added.seen) = (Slots { squares: Bitboard(node.squares), kinds: node.kinds }, node.seen);
        }
        Ok(net)
    }
}
