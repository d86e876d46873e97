package tetradoct;

import edu.cmu.tetrad.algcomparison.algorithm.Algorithm;
import edu.cmu.tetrad.algcomparison.algorithm.MultiDataSetAlgorithm;
import edu.cmu.tetrad.data.DataModel;
import edu.cmu.tetrad.data.DataSet;
import edu.cmu.tetrad.data.Knowledge;
import edu.cmu.tetrad.graph.Edge;
import edu.cmu.tetrad.graph.Endpoint;
import edu.cmu.tetrad.graph.Graph;
import edu.cmu.tetrad.graph.Node;
import edu.cmu.tetrad.util.Parameters;
import edu.cmu.tetrad.util.RandomUtil;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * One table with its knowledge, for Tetrad's wrappers as they ship. This class also runs on a user's own jar, so it
 * and all that it calls may use only the public classes that Tetrad keeps from release to release.
 *
 * <p>A graph crosses as four numbers per edge: its two columns, then the mark at each (1 circle, 2 arrow, 3 tail).
 * Settings cross as key=value pairs.
 */
public class StockSample {
    static final List<Endpoint> MARKS = List.of(Endpoint.NULL, Endpoint.CIRCLE, Endpoint.ARROW, Endpoint.TAIL);
    private static final String SKELETON = "edu.cmu.tetrad.algcomparison.algorithm.oracle.cpdag.Fas";

    static {
        // Tetrad prints whatever verbose says, and its logger keeps the first stream that it sees.
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    }

    final Columns columns;
    final List<Node> nodes;
    final Knowledge knowledge = new Knowledge();
    private final Map<String, Integer> positions = new HashMap<>();
    private DataSet data;

    public StockSample(String[] names, double[][] values, int[] levels) {
        columns = new Columns(values, levels);
        nodes = columns.nodes(names);
        for (String name : names) positions.put(name, positions.size());
    }

    public void addTier(int[] members, boolean forbiddenWithin) {
        int tier = knowledge.getNumTiers();
        for (int member : members) knowledge.addToTier(tier, name(member));
        if (forbiddenWithin) knowledge.setTierForbiddenWithin(tier, true);
    }

    public void forbid(int from, int to) {
        knowledge.setForbidden(name(from), name(to));
    }

    public void require(int from, int to) {
        knowledge.setRequired(name(from), name(to));
    }

    /**
     * Tetrad's wrappers with nothing shared. A test or score that is not taken is null. Given a code for each row's
     * context, the wrapper gets a data set per context.
     */
    public int[] searchStock(String algorithm, String test, String score, String settings, int[] contexts)
            throws InterruptedException {
        Object first = test == null ? null : Reflection.create(test);
        // A pairwise wrapper only directs the edges of another search.
        if (algorithm.contains(".pairwise.")) first = Reflection.create(SKELETON, first);
        Algorithm search = (Algorithm) Reflection.create(algorithm, first, score == null ? null : Reflection.create(score));
        Parameters parameters = new Parameters();
        parse(settings).forEach((key, value) -> parameters.set(key, value));
        try (Guard guard = new Guard()) {
            prepare(search, parameters, knowledge);
            return encode(contexts == null
                    ? search.search(data(), parameters)
                    : ((MultiDataSetAlgorithm) search).search(byContext(contexts), parameters));
        }
    }

    /** Reads space-separated key=value pairs. A value is a number, true, false, or ' and then URL-encoded text. */
    static Map<String, Object> parse(String text) {
        Map<String, Object> values = new HashMap<>();
        for (String pair : text.split(" ")) {
            if (pair.isEmpty()) continue;
            String key = pair.substring(0, pair.indexOf('=')), value = pair.substring(key.length() + 1);
            if (value.startsWith("'")) values.put(key, URLDecoder.decode(value.substring(1), StandardCharsets.UTF_8));
            else if (value.equals("true") || value.equals("false")) values.put(key, Boolean.valueOf(value));
            else values.put(key, Double.valueOf(value));
        }
        return values;
    }

    int position(Node node) {
        Integer position = positions.get(node.getName());
        if (position == null) throw new IllegalStateException("the graph has a node that is no column: " + node);
        return position;
    }

    DataSet data() {
        if (data == null) data = columns.dataSet(nodes);
        return data;
    }

    void prepare(Algorithm search, Parameters parameters, Knowledge given) {
        for (var method : search.getClass().getMethods()) {
            // Found by its name, so that it does not matter which interface declares it in this release.
            if (method.getName().equals("setKnowledge")) Reflection.call(search, method, given);
        }
        RandomUtil.getInstance().setSeed(parameters.getLong("seed"));
        Reflection.set(Collections.class, "r", new Random(parameters.getLong("seed")));
    }

    int[] encode(Graph graph) {
        int[] numbers = new int[4 * graph.getNumEdges()];
        int next = 0;
        for (Edge edge : graph.getEdges()) {
            numbers[next++] = position(edge.getNode1());
            numbers[next++] = position(edge.getNode2());
            numbers[next++] = MARKS.indexOf(edge.getEndpoint1());
            numbers[next++] = MARKS.indexOf(edge.getEndpoint2());
        }
        return numbers;
    }

    private String name(int column) {
        return nodes.get(column).getName();
    }

    private List<DataModel> byContext(int[] contexts) {
        List<DataModel> parts = new ArrayList<>();
        for (int code : Arrays.stream(contexts).distinct().sorted().toArray()) {
            parts.add(data().subsetRows(IntStream.range(0, contexts.length).filter(row -> contexts[row] == code).toArray()));
        }
        return parts;
    }
}
