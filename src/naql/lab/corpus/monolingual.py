"""A monolingual corpus in the five steps of Khoshnavataher et al. (2015)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import floor
from random import Random

from naql.core.document import Span
from naql.core.errors import InputError
from naql.core.progress import track
from naql.lab.corpus import obfuscate
from naql.lab.corpus.cluster import cluster, uses_categories
from naql.lab.corpus.corpus import CLEAN, Case, Corpus, CorpusPair, CorpusText
from naql.lab.corpus.obfuscate import Wording
from naql.lab.corpus.plan import Plan, Planner
from naql.lab.corpus.prose import SHARED_RUN, Fragment, Prose, finished
from naql.lab.corpus.quota import Quota
from naql.lab.corpus.settings import ADD_DELETE, NONE, OBFUSCATIONS, POS_SHUFFLE, SYNONYMS, CorpusSettings
from naql.lab.corpus.statistics import monolingual_tables
from naql.lab.corpus.tagger import Tagger
from naql.render.wording import counted
from naql.translate.thesaurus import Thesaurus


@dataclass(eq=False)
class Insert:
    """A fragment on its way into a suspicious document."""

    fragment: Fragment
    length: str
    obfuscation: str
    text: str
    degree: str = NONE
    operations: int = 0

    @property
    def labels(self) -> dict[str, str]:
        return {
            "type": "artificial",
            "obfuscation": self.obfuscation if self.operations else NONE,
            "obfuscation_degree": self.degree if self.operations else NONE,
            "operations": str(self.operations),
            "size": self.length,
        }


def build_monolingual(
    documents: Sequence[Prose],
    settings: CorpusSettings,
    tagger: Tagger | None,
    thesaurus_of: Callable[[str], Thesaurus],
) -> Corpus:
    if len(documents) < 2:
        raise InputError(
            f"a corpus needs at least 2 different documents, and the inputs hold {len(documents)}"
        )
    random = Random(settings.seed)
    corpus = Corpus(kinds=(CLEAN, *OBFUSCATIONS))
    weights = _usable_obfuscations(settings, tagger, corpus.notes)
    clusters = cluster(documents, settings.seed)
    origins = {one: _origin(one, number) for number, group in enumerate(clusters, 1) for one in group}
    sources_of = _assign_roles(clusters, settings.source_percent, random)
    sources = {
        one: CorpusText(one.text, one.language, origins[one]) for one in documents if one not in sources_of
    }
    corpus.sources = list(sources.values())

    planner = Planner(sources_of, settings, random)
    plans = _plan(planner, list(sources_of), settings, corpus.notes)
    inserts = _assign_obfuscations(plans, weights, random)
    everything = [insert for group in inserts.values() for insert in group]
    _obfuscate(everything, settings, tagger, thesaurus_of, random)
    for host in sources_of:
        if host in plans:
            _add_plagiarised(corpus, host, origins[host], plans[host], inserts[host], sources, random)
        else:
            corpus.suspicious.append(clean := CorpusText(host.text, host.language, origins[host]))
            about = {"domain": domain_of(host)}
            corpus.pairs += [
                CorpusPair(clean, sources[one], CLEAN, about, []) for one in planner.partners(host)[:1]
            ]
    _note_shortfalls(corpus, everything, plans, settings)
    graph = "documents and categories" if uses_categories(documents) else "similar documents"
    bands = Counter(plan.band for plan in plans.values())
    corpus.tables = monolingual_tables(
        corpus, settings, bands, (f"Clusters, on the graph of {graph}", len(clusters))
    )
    return corpus


def domain_of(document: Prose) -> str:
    """Its first category, or else the folder that it was in."""
    folder, slash, _ = document.name.partition("/")
    return document.categories[0] if document.categories else folder if slash else "general"


def _origin(document: Prose, cluster_number: int) -> dict[str, str | int]:
    return {"from": document.name, "cluster": cluster_number}


def _usable_obfuscations(
    settings: CorpusSettings, tagger: Tagger | None, notes: list[str]
) -> dict[str, float]:
    weights = dict(settings.obfuscation_weights)
    if not tagger and weights.pop(POS_SHUFFLE):
        cause = f"{POS_SHUFFLE} needs a treebank to train its tagger (--treebank)"
        if not any(weights.values()):
            raise InputError(cause)
        notes.append(f"One obfuscation was left out: {cause}.")
    return weights


def _assign_roles(
    clusters: Sequence[Sequence[Prose]], source_percent: float, random: Random
) -> dict[Prose, list[Prose]]:
    """Each suspicious document, with the sources of its cluster. Every cluster gets some of both."""
    sources_of: dict[Prose, list[Prose]] = {}
    due = 0.0
    for group in clusters:
        due += len(group) * source_percent / 100
        count = min(max(floor(due + 0.5), 1), len(group) - 1)
        due -= count
        shuffled = random.sample(group, len(group))
        sources_of |= dict.fromkeys(shuffled[count:], shuffled[:count])
    return sources_of


def _plan(
    planner: Planner, hosts: Sequence[Prose], settings: CorpusSettings, notes: list[str]
) -> dict[Prose, Plan]:
    total = max(1, floor(len(hosts) * settings.plagiarised_percent / 100 + 0.5))
    split = Quota(settings.reuse_weights).split(total)
    wanted = {band: split[band] for band, weight in settings.reuse_weights.items() if weight}
    plans = planner.plan(wanted)
    if len(plans) < total:
        raise InputError(
            f"too little text for the settings: {total} of the {len(hosts)} suspicious documents should get "
            f"cases, and only {len(plans)} could. {_why_not(planner, hosts, plans, settings)}"
        )
    reached = Counter(plan.band for plan in plans.values())
    for band, count in wanted.items():
        if reached[band] < count:
            low, high = settings.reuse_percent[band]
            notes.append(
                f"{count} documents should be {low}-{high}% reused, and the inputs allowed "
                f"{reached[band]}. The others went to other ranges."
            )
    return plans


def _why_not(
    planner: Planner, hosts: Sequence[Prose], plans: Mapping[Prose, Plan], settings: CorpusSettings
) -> str:
    rest = [host for host in hosts if host not in plans]
    if not (partners := [source for host in rest for source in planner.partners(host)]):
        return (
            f"The others have no source in their cluster and language, or already share {SHARED_RUN} words "
            "in a row with each. Give more documents, and different ones"
        )
    ranges = (settings.fragment_words[name] for name, weight in settings.fragment_weights.items() if weight)
    lengths = " or ".join(f"{low}-{high}" for low, high in ranges)
    return (
        f"A fragment is whole sentences of {lengths} words, and the "
        f"longest source left has {max(source.words for source in partners)} words. Give more or longer "
        "documents, or change fragment_words or reuse_percent"
    )


def _assign_obfuscations(
    plans: Mapping[Prose, Plan], weights: Mapping[str, float], random: Random
) -> dict[Prose, list[Insert]]:
    """The cases of one pair share their obfuscation, as its truth file goes in that one's folder."""
    quota = Quota(weights)
    inserts = defaultdict(list)
    for host in random.sample(list(plans), len(plans)):
        counts = Counter(fragment.source for fragment, _ in plans[host].fragments)
        kinds = {source: quota.take(count) for source, count in counts.items()}
        for fragment, length in plans[host].fragments:
            inserts[host].append(Insert(fragment, length, kinds[fragment.source], fragment.text))
    return inserts


def _obfuscate(
    inserts: Sequence[Insert],
    settings: CorpusSettings,
    tagger: Tagger | None,
    thesaurus_of: Callable[[str], Thesaurus],
    random: Random,
) -> None:
    wordings = {
        insert: Wording.of(insert.text, insert.fragment.source.language, insert.fragment.source.text)
        for insert in inserts
        if insert.obfuscation != NONE
    }
    synonyms = obfuscate.look_up(
        (w for one, w in wordings.items() if one.obfuscation == SYNONYMS), thesaurus_of
    )
    stock: dict[str, list[str]] = defaultdict(list)
    for wording in wordings.values():
        stock[wording.language] += wording.words
    degrees = {name: Quota(dict.fromkeys(settings.degree_percent, 1)) for name in OBFUSCATIONS}
    for insert, wording in track(wordings.items(), "Obfuscating"):
        insert.degree = degrees[insert.obfuscation].take()
        share = settings.degree_percent[insert.degree] / 100
        if insert.obfuscation == SYNONYMS:
            result = obfuscate.substitute(wording, share, random, synonyms)
        elif insert.obfuscation == ADD_DELETE:
            result = obfuscate.add_and_delete(wording, share, random, stock[wording.language])
        else:
            tags = wording.tags(tagger) if tagger and insert.obfuscation == POS_SHUFFLE else None
            result = obfuscate.shuffle(wording, share, random, tags)
        insert.text, insert.operations = result


def _add_plagiarised(
    corpus: Corpus,
    host: Prose,
    origin: dict[str, str | int],
    plan: Plan,
    inserts: Sequence[Insert],
    sources: Mapping[Prose, CorpusText],
    random: Random,
) -> None:
    boundaries = range(plan.kept + 1)
    places = random.sample(boundaries, min(len(inserts), len(boundaries)))
    places += random.choices(boundaries, k=len(inserts) - len(places))
    pieces: list[str] = []
    spans = {}
    reached = added = 0
    for place, insert in zip(sorted(places), random.sample(inserts, len(inserts)), strict=True):
        pieces += [*host.sentences[reached:place], insert.text + insert.fragment.gap]
        start = host.offsets[place] + added
        spans[insert] = Span(start, start + len(insert.text))
        reached, added = place, added + len(pieces[-1])
    text = finished([*pieces, *host.sentences[reached : plan.kept]])
    corpus.suspicious.append(suspicious := CorpusText(text, host.language, origin | {"reuse": plan.band}))
    by_source = defaultdict(list)
    for insert in spans:
        by_source[insert.fragment.source].append(insert)
    for source, group in by_source.items():
        cases = [Case(spans[insert], insert.fragment.span, insert.labels) for insert in group]
        kind = group[0].obfuscation if any(insert.operations for insert in group) else NONE
        corpus.pairs.append(CorpusPair(suspicious, sources[source], kind, {"domain": domain_of(host)}, cases))


def _note_shortfalls(
    corpus: Corpus, inserts: Sequence[Insert], plans: Mapping[Prose, Plan], settings: CorpusSettings
) -> None:
    lengths = Counter(insert.length for insert in inserts)
    for name, due in Quota(settings.fragment_weights).split(len(inserts)).items():
        if 2 * lengths[name] < due:
            low, high = settings.fragment_words[name]
            corpus.notes.append(
                f"{due} fragments should have {low}-{high} words, and the inputs allowed {lengths[name]}."
            )
    unchanged = Counter(one.obfuscation for one in inserts if one.obfuscation != NONE and not one.operations)
    for name, count in unchanged.items():
        corpus.notes.append(
            f"Labelled '{NONE}', as '{name}' found nothing to change: {counted(count, 'case')}."
        )
    if cut := sum(plan.kept < len(host.sentences) for host, plan in plans.items()):
        corpus.notes.append(
            f"Cut short to reach their share of reuse: {counted(cut, 'suspicious document')}."
        )
    if unpaired := len(corpus.suspicious) - len({pair.suspicious for pair in corpus.pairs}):
        corpus.notes.append(
            "In no pair, as their cluster has no source in their language that they share no text with: "
            f"{counted(unpaired, 'suspicious document')}."
        )
