package tetradoct;

import edu.cmu.tetrad.algcomparison.algorithm.Algorithm;
import edu.cmu.tetrad.algcomparison.algorithm.oracle.pag.LvLite;
import edu.cmu.tetrad.data.CovarianceMatrix;
import edu.cmu.tetrad.data.Knowledge;
import edu.cmu.tetrad.graph.Edge;
import edu.cmu.tetrad.graph.EdgeListGraph;
import edu.cmu.tetrad.graph.Graph;
import edu.cmu.tetrad.graph.Node;
import edu.cmu.tetrad.sem.Ricf;
import edu.cmu.tetrad.util.PagCache;
import edu.cmu.tetrad.util.Parameters;
import java.util.List;
import java.util.Map;

/** All that Python asks of our own Tetrad about one table, with the tests and scores that its searches share. */
public final class Sample extends StockSample {
    private final Statistics statistics;
    private float[][] inflation;

    public Sample(String[] names, double[][] values, int[] levels) {
        super(names, values, levels);
        statistics = new Statistics(columns);
    }

    /** For each pair of columns, the factor by which the rows overstate the evidence about it. */
    public void setInflation(float[][] factors) {
        inflation = factors;
    }

    public void addTest(String name, PValues test) {
        statistics.add(name, test);
    }

    public void addScore(String name, LocalScore score) {
        statistics.addScore(name, score);
    }

    public PValues test(String test, String settings) {
        return deflated(statistics.test(test, new Settings(settings)));
    }

    public double localScore(String score, String settings, int node, int[] parents) {
        return score(score, new Settings(settings), new Guard()).localScore(node, parents);
    }

    /** A wrapper or a mended search, on the shared tests and scores. */
    public int[] search(String algorithm, String test, String score, String text) throws InterruptedException {
        Settings settings = new Settings(text);
        try (Guard guard = new Guard()) {
            SearchTest sharedTest = test == null ? null : test(test, settings, guard);
            SearchScore sharedScore = score == null ? null : score(score, settings, guard);
            if (algorithm.startsWith("tetradoct.")) {
                MendedSearch mended = (MendedSearch) Reflection.create(algorithm);
                return encode(mended.search(sharedTest, sharedScore, knowledge, settings));
            }
            Algorithm search = (Algorithm) Reflection.create(algorithm, sharedTest, sharedScore);
            // LV-Lite always runs BOSS on many threads, which loops on required edges. They are added afterwards.
            prepare(search, settings, search instanceof LvLite ? withoutRequiredEdges() : knowledge);
            // Given no data, a wrapper skips stamping the graph with a BIC that nobody reads.
            return encode(search.search(settings.get("readsData") == null ? null : data(), settings));
        }
    }

    /** The covariance matrix of the Gaussian MAG that fits best. */
    public double[][] fitMag(int[] edges) {
        return new Ricf().ricf2(decode(edges), new CovarianceMatrix(data()), 1e-6).getShat().toArray();
    }

    List<Node> nodes() { return nodes; }
    Knowledge knowledge() { return knowledge; }
    int rows() { return columns.rows(); }

    @Override
    void prepare(Algorithm search, Parameters parameters, Knowledge given) {
        // This cache hands out shared graphs, and its key ignores knowledge.
        for (String cache : List.of("pagCache", "dagCache")) {
            ((Map<?, ?>) Reflection.get(PagCache.getInstance(), cache)).clear();
        }
        super.prepare(search, parameters, given);
    }

    private SearchTest test(String name, Settings settings, Guard guard) {
        return new SearchTest(this, deflated(statistics.test(name, settings)), settings.getDouble("alpha"), guard);
    }

    private SearchScore score(String name, Settings settings, Guard guard) {
        Statistics.Scoring scoring = statistics.score(name, settings);
        if (inflation != null) scoring = statistics.deflated(scoring, inflation, settings.getDouble("termPrice"));
        return new SearchScore(this, scoring, settings.getDouble("priorPerParent"), guard);
    }

    private PValues deflated(PValues test) {
        return inflation == null ? test : statistics.deflated(test, inflation);
    }

    private Knowledge withoutRequiredEdges() {
        Knowledge rest = new Knowledge(knowledge);
        for (var edge : knowledge.getListOfRequiredEdges()) rest.removeRequired(edge.getFrom(), edge.getTo());
        return rest;
    }

    private Graph decode(int[] numbers) {
        Graph graph = new EdgeListGraph(nodes);
        for (int i = 0; i < numbers.length; i += 4) {
            graph.addEdge(new Edge(nodes.get(numbers[i]), nodes.get(numbers[i + 1]),
                    MARKS.get(numbers[i + 2]), MARKS.get(numbers[i + 3])));
        }
        return graph;
    }
}
