"""Tree-based genetic programming in DEAP on one table: peer.py FILE.csv SEED SECONDS.

Prints one line: whether it was solved, the case evaluations, the CPU seconds that they took
(compiling the trees included), and the CPU seconds of the whole search.
"""

import csv
import operator
import random
import sys
import time

from deap import algorithms, base, creator, gp, tools

POPULATION = 1000


def choose(condition, yes, no):
    return yes if condition else no


def divide(x, y):
    return x // y if y else x


def main(path, seed, seconds):
    with open(path) as file:
        rows = [[int(cell) for cell in row] for row in list(csv.reader(file))[1:]]
    cases = [(row[:-1], row[-1]) for row in rows]

    primitives = gp.PrimitiveSet("main", len(rows[0]) - 1)
    if all(target in (0, 1) for _, target in cases):
        functions = [(operator.and_, 2), (operator.or_, 2), (operator.xor, 2), (operator.not_, 1), (choose, 3)]
    else:
        functions = [(operator.add, 2), (operator.sub, 2), (operator.mul, 2), (divide, 2)]
    for function, arity in functions:
        primitives.addPrimitive(function, arity)
    primitives.addTerminal(0)
    primitives.addTerminal(1)

    creator.create("Error", base.Fitness, weights=(-1,))
    creator.create("Tree", gp.PrimitiveTree, fitness=creator.Error)
    toolbox = base.Toolbox()
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.register("subtree", gp.genGrow, min_=0, max_=2)
    toolbox.register("mutate", gp.mutUniform, expr=toolbox.subtree, pset=primitives)
    for variation in ("mate", "mutate"):
        toolbox.decorate(variation, gp.staticLimit(operator.attrgetter("height"), 17))

    random.seed(seed)
    started, evaluating, evaluations = time.process_time(), 0, 0
    population = [creator.Tree(gp.genHalfAndHalf(primitives, 2, 4)) for _ in range(POPULATION)]
    while True:
        before = time.process_time()
        for tree in population:
            if not tree.fitness.valid:
                program = gp.compile(tree, primitives)
                error = sum(abs(program(*inputs) - target) for inputs, target in cases)
                tree.fitness.values = (min(error, 10**18),)
                evaluations += len(cases)
        evaluating += time.process_time() - before
        solved = any(tree.fitness.values == (0,) for tree in population)
        if solved or time.process_time() - started > seconds:
            break
        population = algorithms.varAnd(tools.selTournament(population, POPULATION, 7), toolbox, 0.8, 0.1)
    print(int(solved), evaluations, evaluating, time.process_time() - started)


main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
