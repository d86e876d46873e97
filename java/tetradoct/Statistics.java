package tetradoct;

import edu.cmu.tetrad.algcomparison.independence.IndependenceWrapper;
import edu.cmu.tetrad.algcomparison.score.ScoreWrapper;
import edu.cmu.tetrad.data.DataSet;
import edu.cmu.tetrad.data.SimpleDataLoader;
import edu.cmu.tetrad.graph.Node;
import edu.cmu.tetrad.search.IndependenceTest;
import edu.cmu.tetrad.search.score.DegenerateGaussianScore;
import edu.cmu.tetrad.search.score.DiscreteBicScore;
import edu.cmu.tetrad.search.score.Score;
import edu.cmu.tetrad.search.test.IndependenceResult;
import edu.cmu.tetrad.util.ChoiceGenerator;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.math3.special.Gamma;
import org.apache.commons.math3.util.FastMath;

/**
 * Tetrad's tests and scores on one table. Each is built once and remembers its answers, which then
 * serve every algorithm, alpha, penalty and prior. Tests and scores are named by wrapper class.
 */
final class Statistics {
    /** A score at one penalty, before any structure prior, and FGES's limit on degree under it. */
    record Scoring(LocalScore local, int maxDegree) {}

    private final Columns columns;
    private final List<Node> nodes;
    private final DataSet data;
    private final double logRows;
    private final Map<String, Object> built = new HashMap<>();
    private final Map<String, LocalScore> addedScores = new HashMap<>();

    Statistics(Columns columns) {
        this.columns = columns;
        nodes = columns.neutralNodes();
        data = columns.dataSet(nodes);
        logRows = FastMath.log(columns.rows());
    }

    /** Lets searches ask for a test that Python computes, by name. */
    void add(String name, PValues test) {
        built.put(name, remembered(test, true));
    }

    /** Lets searches ask for a score that Python computes, by name. It is charged here for each parent. */
    void addScore(String name, LocalScore fit) {
        addedScores.put(name, remembered(fit));
    }

    PValues test(String wrapper, Settings settings) {
        return once(wrapper, () -> switch (simpleName(wrapper)) {
            case "ConditionalGaussianLRT" -> remembered(this::conditionalGaussianTest, true);
            case "DegenerateGaussianLRT" -> remembered(degenerateGaussianTest(), true);
            default -> remembered(tetradTest(wrapper, settings), !simpleName(wrapper).equals("Kci"));
        });
    }

    Scoring score(String wrapper, Settings settings) {
        double penalty = settings.getDouble("penaltyDiscount");
        int usualDegree = (int) Math.ceil(logRows);
        if (addedScores.containsKey(wrapper)) {
            LocalScore fit = addedScores.get(wrapper);
            return new Scoring((node, parents) -> fit.of(node, parents) - penalty * parents.length * logRows,
                    usualDegree);
        }
        switch (simpleName(wrapper)) {
            case "SemBicScore": {
                SharedSemBic score = linear();
                score.setPenaltyDiscount(penalty);
                return new Scoring(score::localScore, usualDegree);
            }
            case "EbicScore": {
                // Tetrad multiplies the last term by the number of parents as well.
                SharedSemBic score = linear();
                double gamma = settings.getDouble("ebicGamma");
                return new Scoring((node, parents) -> score.fit(node, parents) - parents.length * logRows
                        - 2 * gamma * ChoiceGenerator.logCombinations(columns.size() - 1, parents.length), usualDegree);
            }
            case "DegenerateGaussianBicScore": {
                DegenerateGaussianScore score = degenerateGaussian();
                return new Scoring((node, parents) -> degenerateGaussianScore(node, parents, penalty),
                        score.getMaxDegree());
            }
            case "BasisFunctionBicScore": {
                Score score = once(wrapper + settings.getInt("truncationLimit"), () -> {
                    Score plain = tetradScore(wrapper, settings);
                    SharedSemBic.inside(plain, true);
                    return plain;
                });
                Reflection.call(score, "setPenaltyDiscount", penalty);
                return new Scoring(score::localScore, usualDegree);
            }
            case "ConditionalGaussianBicScore": {
                SharedCg likelihood = conditionalGaussian();
                return new Scoring((node, parents) -> {
                    SharedCg.Fit fit = likelihood.fit(node, parents);
                    double score = 2 * fit.logLikelihood() - penalty * fit.parameters() * logRows;
                    return Double.isFinite(score) ? score : Double.NEGATIVE_INFINITY;
                }, usualDegree);
            }
            case "DiscreteBicScore": {
                DiscreteBicScore score = once(wrapper, () -> new DiscreteBicScore(data));
                score.setPenaltyDiscount(0);
                LocalScore fit = once(wrapper + " fit", () -> remembered(score));
                return new Scoring((node, parents) ->
                        fit.of(node, parents) - penalty * score.numParameters(node, parents) * logRows,
                        score.getMaxDegree());
            }
            default:
                var priors = List.of(settings.get("priorEquivalentSampleSize"), settings.get("poissonLambda"));
                return once(wrapper + " " + penalty + " " + priors, () -> {
                    Score score = tetradScore(wrapper, settings);
                    return new Scoring(remembered(score), score.getMaxDegree());
                });
        }
    }

    /** The score with each edge's price multiplied by its pair's inflation. */
    Scoring deflated(Scoring scoring, float[][] inflation, double termPrice) {
        return new Scoring((node, parents) -> {
            double score = scoring.local().of(node, parents);
            for (int parent : parents) score -= (inflation[node][parent] - 1) * termPrice * width(node) * width(parent);
            return score;
        }, scoring.maxDegree());
    }

    /** The test with the chi-square statistic that its p-value stands for divided by the pair's inflation. */
    PValues deflated(PValues test, float[][] inflation) {
        return (x, y, given) -> {
            double p = test.pValue(x, y, given);
            if (inflation[x][y] == 1 || !(p < 1)) return p;
            int degrees = width(x) * width(y);
            double low = 0, high = 1500 + 10 * degrees;
            for (int step = 0; step < 24; step++) {
                double middle = (low + high) / 2;
                if (chiSquareTail(middle, degrees) > p) low = middle;
                else high = middle;
            }
            return chiSquareTail(high / inflation[x][y], degrees);
        };
    }

    private double conditionalGaussianTest(int x, int y, int[] given) {
        SharedCg.Fit without = conditionalGaussian().fit(y, given);
        SharedCg.Fit with = conditionalGaussian().fit(y, append(given, x));
        return chiSquareTail(2 * (with.logLikelihood() - without.logLikelihood()),
                with.parameters() - without.parameters());
    }

    /** Tetrad's DG test doubles its statistic. This one takes it from Tetrad's DG score. */
    private PValues degenerateGaussianTest() {
        return (x, y, given) -> {
            double ratio = degenerateGaussianScore(y, append(given, x), 0) - degenerateGaussianScore(y, given, 0);
            // Bartlett's factor keeps the level when the rows are few beside the indicator columns.
            double rows = columns.rows() - 1 - width(given) - (width(x) + width(y) + 1) / 2.0;
            return chiSquareTail(ratio * rows / columns.rows(), width(x) * width(y));
        };
    }

    private double degenerateGaussianScore(int node, int[] parents, double penalty) {
        LocalScore fit = once("DG fit", () -> remembered(degenerateGaussian()));
        int own = width(node);
        return fit.of(node, parents) - penalty * (own * width(parents) + own * (own - 1) / 2) * logRows;
    }

    private DegenerateGaussianScore degenerateGaussian() {
        return once("DG", () -> {
            var score = new DegenerateGaussianScore(data, true);
            score.setPenaltyDiscount(0);
            return score;
        });
    }

    private SharedSemBic linear() {
        return once("linear", () -> new SharedSemBic(SimpleDataLoader.getCovarianceMatrix(data, true), false));
    }

    private SharedCg conditionalGaussian() {
        return once("CG", () -> new SharedCg(data));
    }

    /** How many columns these variables take up once the discrete ones become indicators. */
    private int width(int... variables) {
        int width = 0;
        for (int variable : variables) width += Math.max(1, columns.levels()[variable] - 1);
        return width;
    }

    private PValues tetradTest(String wrapper, Settings settings) {
        IndependenceTest test = ((IndependenceWrapper) Reflection.create(wrapper)).getTest(data, settings);
        // The test's own cache has a constant hash, so it grows slower with every question.
        boolean caches = Arrays.stream(test.getClass().getDeclaredFields()).anyMatch(f -> f.getName().equals("facts"));
        Map<?, ?> cache = caches ? (Map<?, ?>) Reflection.get(test, "facts") : new HashMap<>();
        return (x, y, given) -> {
            Set<Node> conditions = new LinkedHashSet<>();
            for (int column : given) conditions.add(nodes.get(column));
            try {
                IndependenceResult result = test.checkIndependence(nodes.get(x), nodes.get(y), conditions);
                cache.clear();
                boolean untestable = Double.isNaN(result.getPValue()) && result.isIndependent();
                return untestable ? PValues.UNTESTABLE : result.getPValue();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    private Score tetradScore(String wrapper, Settings settings) {
        return ((ScoreWrapper) Reflection.create(wrapper)).getScore(data, settings);
    }

    private static PValues remembered(PValues test, boolean symmetric) {
        Memo<Double> memo = new Memo<>(2, key -> test.pValue(key[0], key[1], Memo.after(2, key)));
        return (x, y, given) -> symmetric && y < x ? memo.get(given, y, x) : memo.get(given, x, y);
    }

    private static LocalScore remembered(Score score) {
        return remembered((LocalScore) score::localScore);
    }

    private static LocalScore remembered(LocalScore score) {
        Memo<Double> memo = new Memo<>(1, key -> score.of(key[0], Memo.after(1, key)));
        return (node, parents) -> memo.get(parents, node);
    }

    private static double chiSquareTail(double statistic, int degrees) {
        if (degrees <= 0 || Double.isNaN(statistic)) return Double.NaN;
        if (statistic <= 0) return 1;
        return Double.isInfinite(statistic) ? 0 : Gamma.regularizedGammaQ(degrees / 2.0, statistic / 2);
    }

    private static int[] append(int[] set, int extra) {
        int[] larger = Arrays.copyOf(set, set.length + 1);
        larger[set.length] = extra;
        return larger;
    }

    private static String simpleName(String className) {
        return className.substring(className.lastIndexOf('.') + 1);
    }

    @SuppressWarnings("unchecked")
    private synchronized <T> T once(String key, Supplier<T> build) {
        if (!built.containsKey(key)) built.put(key, build.get());
        return (T) built.get(key);
    }
}
