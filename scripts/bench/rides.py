"""McCarthy's loop (24) taken literally, and problems with many maps to run it on."""

import random
from itertools import chain, combinations

from phonolearn import parse_problem
from phonolearn.learners.freeride.bmcd import bmcd
from phonolearn.learners.freeride.surgery import Surgery
from phonolearn.search.fitter import Fitter
from phonosolver import Demotion


def literal_steps(problem):
    """The best r-measure so far, after each member of the power set of the maps."""
    fitter = Fitter(problem.phonology, problem.data)
    lexicon = Surgery(
        problem.phonology, fitter.derivations(fitter.fit(Demotion()).solution.grammar)
    )
    riders, best, maps = {}, -1, lexicon.maps
    for subset in chain.from_iterable(combinations(maps, n) for n in range(len(maps) + 1)):
        new = {site: m.source for m in subset for site in lexicon.identities.get(m.result, ())}
        outcome = bmcd(lexicon.fitter(new | riders), problem.phonology.no_support)
        if outcome.r_measure > best:
            riders, best = new | riders, outcome.r_measure
        yield best


def many_maps(kinds, words, seed):
    """A language with one map A → B for each of `kinds`, among segments made up for the purpose.

    A "gain" is a chain shift A → B → C. A "harmless" one keeps a B-like segment that blocks the
    gain. A "neutral" one applies only finally, so its ride is inconsistent. A "shared" one has the
    markedness constraint of the map before it, so that only both rides together gain.
    """
    chance, segments, constraints, data, plain = random.Random(seed), [], [], [], ["a"]
    last = ""
    for n, kind in enumerate(kinds):
        a, b, c, d = (letter + chr(ord("a") + n) for letter in "ABCD")
        for symbol, values in ((a, "+p -q"), (b, "-p -q"), (c, "-p +q"), (d, "-p -q +long")):
            segments.append(
                f'{symbol} = "t +series{n}x {values.replace("p", "pee").replace("q", "que")}"'
            )
        final = " #" * (kind == "neutral")
        constraints += [f"*{a}{final}", f"Ident(pee) of {{{a} {b} {c} {d}}}"]
        banned = f"{b} {d}" if kind == "harmless" else b
        if kind == "shared" and n:
            constraints[:] = [x.replace("*{", f"*{{{b} ") if x == last else x for x in constraints]
            last = last.replace("*{", f"*{{{b} ")
        else:
            constraints.append(last := f"*{{{banned}}}")
        constraints.append(f"Ident(que) of {a}")
        data += [
            f"a{a} -> a{b}",
            f"{b}a",
            *[f"{a}a"] * bool(final),
            *[f"{d}a"] * (kind == "harmless"),
        ]
        plain.append(b)
    while len(data) < words:
        data.append("a".join(chance.choices(plain[1:], k=chance.randint(1, 3))) + "a")
    inventory = " ".join(["a", *(line.split()[0] for line in segments)])
    text = f"inventory = {inventory!r}\ndata = {data}\n"
    text += f"constraints = {[*constraints, 'Ident(que)']}\n[segments]\n" + "\n".join(segments)
    return parse_problem(
        text + '\n[gen]\nfeatures = ["pee", "que"]\ndelete = false\ninsert = false'
    )
