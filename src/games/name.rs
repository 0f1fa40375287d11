//! People's names: which are surely the same, and which a typed name can mean.

const MAX_WORDS: usize = 16;
/// A given name of up to this many letters is an abbreviation, as in The Week in Chess's "Polgar,Ju".
const ABBREVIATION: usize = 2;

/// A name, taken apart.
pub(super) struct Name {
    /// In lower case, and without the accents of Latin letters. Other scripts stay, since many names sound alike in Latin.
    words: Vec<String>,
    /// The same in ASCII, as it would be typed.
    typed: Vec<String>,
    /// What stands in brackets after it, such as a country.
    remark: Option<String>,
    /// Whether a comma shows that the surname comes first.
    has_comma: bool,
    /// An online name, of which every character counts.
    handle: Option<String>,
}

/// Whether two given names can be one person's: an initial, or Mihail and Mikhail.
fn compatible(a: &str, b: &str) -> bool {
    let sound = |word: &str| {
        let mut letters = word.replace("kh", "h").replace("ks", "x").replace('y', "i").replace('w', "v").into_bytes();
        letters.dedup();
        letters
    };
    let abbreviates = |short: &str, long: &str| short.len() <= ABBREVIATION && long.starts_with(short);
    sound(a) == sound(b) || abbreviates(a, b) || abbreviates(b, a)
}

impl Name {
    pub fn new(written: &str) -> Self {
        let lower = written.trim().to_lowercase();
        let (name, remark) =
            lower.split_once(" (").map_or((&lower[..], None), |(name, remark)| (name, Some(remark.into())));
        let parts = name.split([' ', ',', '.', '-', '\t', '\u{a0}']).filter(|word| !word.is_empty()).take(MAX_WORDS);
        let is_latin = |c: char| c < '\u{370}' || ('\u{1e00}'..='\u{206f}').contains(&c);
        let (words, typed) = parts
            .map(|word| (word, deunicode::deunicode(word).to_lowercase()))
            .map(|(word, typed)| (if word.chars().all(is_latin) { typed.clone() } else { word.into() }, typed))
            .unzip();
        let handle = (!name.contains([' ', ',', '\u{a0}'])).then(|| name.to_owned());
        Self { words, typed, remark, has_comma: name.contains(','), handle }
    }

    /// Whether the two differ only in letter case, accents, punctuation, or in having the surname before a comma.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_turned = || {
            self.has_comma != other.has_comma
                && self.words.len() == other.words.len()
                && (1..self.words.len())
                    .any(|split| self.words[split..].iter().chain(&self.words[..split]).eq(&other.words))
        };
        self.handle == other.handle
            && (self.remark == other.remark || self.remark.is_none() || other.remark.is_none())
            && (self.words == other.words || is_turned())
    }

    /// Whether the two differ at most in initials for given names, and in how those are transliterated.
    pub fn is_variant(&self, other: &Self) -> bool {
        let agree = |a: &String, b: &String| compatible(a, b) && (a.len().min(b.len()) != ABBREVIATION || a == b);
        let is_within = |short: &Self, long: &Self| {
            let is_cut = short.typed.len() < long.typed.len() && short.typed.iter().skip(1).any(|word| word.len() > 1);
            !is_cut && short.words.iter().all(|word| long.words.iter().any(|own| agree(word, own)))
        };
        let [short, long] = if self.words.len() <= other.words.len() { [self, other] } else { [other, self] };
        self.is_same(other)
            || self.handle.is_none() && other.handle.is_none() && self.fits(other) && is_within(short, long)
    }

    /// The first of its words, other than initials, that `query` has too.
    fn shared(&self, query: &Self) -> Option<&String> {
        self.typed.iter().find(|&word| query.typed.contains(word) && (word.len() > 1 || self.handle.is_some()))
    }

    /// Whether it is worth listing when `query` finds nobody.
    pub fn is_near(&self, query: &Self) -> bool {
        self.shared(query).is_some() || self.is_same(query)
    }

    /// Whether `query` is one word, and that is its surname, or its first word where no comma shows the surname.
    pub fn has_surname(&self, query: &Self) -> bool {
        query.handle.is_some() && self.handle.is_none() && self.typed.starts_with(&query.typed)
    }

    /// Whether `query` can mean this name: they share a word, and their other words agree.
    pub fn fits(&self, query: &Self) -> bool {
        if let Some(handle) = &self.handle {
            return query
                .handle
                .as_ref()
                .is_some_and(|asked| asked == handle || *asked == deunicode::deunicode(handle));
        }
        let Some(shared) = self.shared(query) else { return self.is_same(query) };
        let [asked, mut others] =
            [query, self].map(|name| Vec::from_iter(name.typed.iter().filter(|&word| word != shared)));
        let (wanted, mut found) = (asked.len().min(others.len().max(1)), 0);
        for word in &asked {
            if let Some(place) = others.iter().position(|other| compatible(word, other)) {
                (found, _) = (found + 1, others.remove(place));
            }
        }
        // A surname is never abbreviated, and one of the two may have a middle name that the other lacks.
        let surname_agrees =
            [self, query].iter().all(|name| !name.has_comma || asked.is_empty() || *shared == name.typed[0]);
        surname_agrees
            && found >= wanted
            && (query.remark.is_none() || self.remark.is_none() || query.remark == self.remark)
    }
}
