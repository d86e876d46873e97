package tetradoct;

import edu.cmu.tetrad.util.ParamDescriptions;
import edu.cmu.tetrad.util.Parameters;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/**
 * Parameters that a wrapper cannot overwrite (BOSS's forces four threads), and whose defaults come
 * from a list written at build time, since Tetrad takes half a second to parse them from its manual.
 */
@SuppressWarnings("serial")
public final class Settings extends Parameters {
    private static final Map<String, Object> DEFAULTS = new HashMap<>();

    private final Map<String, Object> given;

    Settings(String text) {
        given = StockSample.parse(text);
    }

    @Override
    public Object get(String name) {
        return given.containsKey(name) ? given.get(name) : defaults().get(name);
    }

    @Override
    public boolean getBoolean(String name) {
        return (Boolean) get(name);
    }

    @Override
    public double getDouble(String name) {
        return (Double) get(name);
    }

    @Override
    public String getString(String name) {
        return (String) get(name);
    }

    @Override
    public int getInt(String name) {
        return (int) getDouble(name);
    }

    @Override
    public long getLong(String name) {
        return (long) getDouble(name);
    }

    /** Prints Tetrad's defaults in the form that {@link StockSample#parse} reads. The build runs this. */
    public static void main(String[] arguments) {
        ParamDescriptions manual = ParamDescriptions.getInstance();
        for (String name : manual.getNames()) {
            Object value = manual.get(name).getDefaultValue();
            if (value instanceof Number || value instanceof Boolean) System.out.print(name + "=" + value + " ");
        }
    }

    private static synchronized Map<String, Object> defaults() {
        if (DEFAULTS.isEmpty()) {
            try (InputStream list = Settings.class.getResourceAsStream("defaults.txt")) {
                DEFAULTS.putAll(StockSample.parse(new String(list.readAllBytes())));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return DEFAULTS;
    }
}
