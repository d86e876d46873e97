package reference;

import edu.cmu.tetrad.algcomparison.algorithm.Algorithm;
import edu.cmu.tetrad.algcomparison.algorithm.MultiDataSetAlgorithm;
import edu.cmu.tetrad.algcomparison.algorithm.oracle.cpdag.Fas;
import edu.cmu.tetrad.algcomparison.independence.IndependenceWrapper;
import edu.cmu.tetrad.algcomparison.utils.HasKnowledge;
import edu.cmu.tetrad.data.DataModel;
import edu.cmu.tetrad.data.DelimiterType;
import edu.cmu.tetrad.data.Knowledge;
import edu.cmu.tetrad.data.SimpleDataLoader;
import edu.cmu.tetrad.graph.Graph;
import edu.cmu.tetrad.util.Parameters;
import edu.cmu.tetrad.util.RandomUtil;
import edu.pitt.dbmi.data.reader.Delimiter;
import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Tetrad with nothing added but a seed: its reader, its wrappers, its text output. It shares no code with the bridge.
 *
 * <p>Usage: {@code Reference DATA DELIMITER MAX_CATEGORIES [KNOWLEDGE]}, where DELIMITER is TAB, COMMA,
 * SEMICOLON or WHITESPACE, and DATA may list several files as a class path does.
 * Each line of standard input is a search: the classes of the algorithm, its
 * test and its score, then parameters as key=value. A pairwise algorithm takes a test and then Fas. Each answer is a graph, or "Error: ...", and then
 * a line "End: SECONDS".
 */
public final class Reference {
    public static void main(String[] arguments) throws Exception {
        PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        List<DataModel> data = new ArrayList<>();
        for (String file : arguments[0].split(File.pathSeparator)) {
            data.add(SimpleDataLoader.loadMixedData(new File(file), "//", '"', "*", true,
                    Integer.parseInt(arguments[2]), Delimiter.valueOf(arguments[1]), false));
        }
        File knowledge = arguments.length > 3 ? new File(arguments[3]) : null;

        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            long start = System.nanoTime();
            try {
                answers.println(search(line.trim().split("\\s+"), data, knowledge));
            } catch (Exception e) {
                Thread.interrupted();
                answers.println("Error: " + e);
            }
            answers.println("End: " + (System.nanoTime() - start) / 1e9);
        }
        System.exit(0);
    }

    private static Graph search(String[] words, List<DataModel> data, File knowledge) throws Exception {
        Parameters parameters = new Parameters();
        List<Object> testAndScore = new ArrayList<>();
        for (String word : List.of(words).subList(1, words.length)) {
            String[] pair = word.split("=");
            if (word.endsWith(".Fas")) testAndScore.add(new Fas((IndependenceWrapper) testAndScore.removeLast()));
            else if (pair.length == 1) testAndScore.add(Class.forName(word).getConstructor().newInstance());
            else if (pair[1].matches("true|false")) parameters.set(pair[0], Boolean.valueOf(pair[1]));
            else if (pair[1].matches("-?[0-9.]+(e[-+]?[0-9]+)?")) parameters.set(pair[0], Double.valueOf(pair[1]));
            else parameters.set(pair[0], pair[1]);
        }
        for (var constructor : Class.forName(words[0]).getConstructors()) {
            if (constructor.getParameterCount() != testAndScore.size()) continue;
            Algorithm algorithm = (Algorithm) constructor.newInstance(testAndScore.toArray());
            if (algorithm instanceof HasKnowledge informed) {
                informed.setKnowledge(knowledge == null
                        ? new Knowledge() : SimpleDataLoader.loadKnowledge(knowledge, DelimiterType.WHITESPACE, "//"));
            }
            RandomUtil.getInstance().setSeed(parameters.getLong("seed"));
            // No seed of Tetrad's reaches the shuffles by which it picks a DAG or MAG of a class.
            Field shuffler = Collections.class.getDeclaredField("r");
            shuffler.setAccessible(true);
            shuffler.set(null, new Random(parameters.getLong("seed")));
            if (data.size() > 1) return ((MultiDataSetAlgorithm) algorithm).search(data, parameters);
            return algorithm.search(data.get(0), parameters);
        }
        throw new IllegalArgumentException(words[0] + " does not take " + testAndScore.size() + " tests and scores");
    }
}
