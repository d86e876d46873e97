package tetradoct;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Reaches the private steps of Tetrad's classes, so that a mend reuses them instead of copying them. */
final class Reflection {
    private Reflection() {}

    static Object get(Object owner, String name) {
        try {
            return field(owner, name).get(owner);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static void set(Object owner, String name, Object value) {
        try {
            field(owner, name).set(owner, value);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static Object call(Object owner, String name, Object... arguments) {
        return call(owner, method(owner.getClass(), name), arguments);
    }

    static Object call(Object owner, Method method, Object... arguments) {
        try {
            return method.invoke(owner, arguments);
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    static Method method(Class<?> owner, String name) {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                method.setAccessible(true);
                return method;
            }
        }
        throw new IllegalStateException(owner.getName() + " has no method " + name);
    }

    /** Builds a class through its public constructor that takes the arguments that are not null. */
    static Object create(String className, Object... arguments) {
        Object[] given = Arrays.stream(arguments).filter(argument -> argument != null).toArray();
        try {
            for (var constructor : Class.forName(className).getConstructors()) {
                Class<?>[] types = constructor.getParameterTypes();
                if (types.length != given.length) continue;
                // The order of a test and a score is not the same in every wrapper.
                Object[] ordered = Arrays.stream(types)
                        .flatMap(type -> Arrays.stream(given).filter(type::isInstance).limit(1)).toArray();
                if (ordered.length == given.length) return constructor.newInstance(ordered);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        throw new IllegalStateException(className + " takes no " + given.length + " arguments");
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = (owner instanceof Class<?> type ? type : owner.getClass()).getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
