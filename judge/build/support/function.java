
// build/functions/java.py appends this to a function solver, and fills in the words between @.
// It has no lambda, and joins strings only for errors, as either takes a JVM long to set up.
// It spells out every type, since the solver may have a class of the same name.
class JudgeFunction_ {
    private static final String CLASS = "@CLASS@", METHOD = "@METHOD@", PARAMETERS = "@PARAMETERS@";
    private static final boolean RETURNS_LENGTH = @RETURNS_LENGTH@;
    private static final int MISFIT = 87, MAX_NODES = 10_000_000;

    private static byte[] text;
    private static int at;
    private static final java.util.Map<Object, Object> nodeOf = new java.util.HashMap<>();
    private static boolean namesNodes;  // an argument was the value of a node
    private static final StringBuilder out = new StringBuilder();

    public static void main(String[] words) throws Throwable {
        java.io.PrintStream answer = System.out;
        System.setOut(System.err);
        text = System.in.readAllBytes();
        java.util.List<Object> lines = new java.util.ArrayList<>();
        while (peek() != 0) lines.add(parse());
        Class<?> type = Class.forName(CLASS);
        if (METHOD.isEmpty()) design(type, lines); else call(type, lines);
        answer.write(out.append('\n').toString().getBytes("UTF-8"));
        answer.flush();
    }

    private static void call(Class<?> type, java.util.List<Object> values) throws Throwable {
        int count = PARAMETERS.isEmpty() ? 0 : PARAMETERS.split(",").length;
        java.lang.reflect.Method method = method(type, METHOD, count);
        Class<?>[] types = method.getParameterTypes();
        boolean hasCycle = count == 1 && values.size() == 2 && isNode(types[0], "ListNode");
        Object cycle = hasCycle ? values.remove(1) : null;
        if (values.size() != count) throw misfit(METHOD + "(" + PARAMETERS + ") takes " + count + " argument"
            + (count == 1 ? "" : "s") + ", one a line, but it has " + values.size());
        Object[] arguments = arguments(method, values);
        java.util.List<Object> nodes = hasCycle ? withCycle(arguments[0], whole(cycle, "int", -1, MAX_NODES)) : null;
        Object result = invoke(method, invoke(constructor(type, 0), null, new Object[0]), arguments);
        int changed = 0;
        while (changed < count && (types[changed].isPrimitive() || types[changed] == String.class)) changed++;
        if (hasCycle && isNode(method.getReturnType(), "ListNode")) out.append(nodes.indexOf(result));
        else if (changed < count && RETURNS_LENGTH && result instanceof Integer) {
            java.util.List<?> items = items(arguments[changed]);
            write(items.subList(0, Math.max(0, Math.min((Integer) result, items.size()))), Object.class);
        } else if (changed < count && method.getReturnType() == void.class) write(arguments[changed], types[changed]);
        else write(result, method.getGenericReturnType());
    }

    private static void design(Class<?> type, java.util.List<Object> lines) throws Throwable {
        boolean areLists = lines.size() == 2 && lines.get(0) instanceof java.util.List && lines.get(1) instanceof java.util.List;
        java.util.List<?> names = areLists ? list(lines.get(0)) : null, calls = areLists ? list(lines.get(1)) : null;
        if (!areLists || names.isEmpty() || names.size() != calls.size() || !CLASS.equals(names.get(0)))
            throw misfit("it must be a list of calls that begins with \"" + CLASS + "\", and a list of their arguments");
        java.lang.reflect.Constructor<?> constructor = constructor(type, list(calls.get(0)).size());
        Object object = invoke(constructor, null, arguments(constructor, list(calls.get(0))));
        java.util.Map<Object, java.lang.reflect.Method> methods = new java.util.HashMap<>();
        out.append("[null");
        for (int i = 1; i < names.size(); i++) {
            java.util.List<?> values = list(calls.get(i));
            java.lang.reflect.Method method = methods.get(names.get(i));
            if (method == null || method.getParameterCount() != values.size())
                methods.put(names.get(i), method = method(type, String.valueOf(names.get(i)), values.size()));
            out.append(',');
            write(invoke(method, object, arguments(method, values)), method.getGenericReturnType());
        }
        out.append(']');
    }

    private static java.lang.reflect.Method method(Class<?> type, String name, int count) {
        java.lang.reflect.Method found = null;
        for (java.lang.reflect.Method method : type.getDeclaredMethods()) {
            boolean isBetter = found == null || java.lang.reflect.Modifier.isPublic(method.getModifiers());
            if (method.getName().equals(name) && method.getParameterCount() == count && !method.isBridge() && isBetter) found = method;
        }
        if (found == null) throw misfit(CLASS + " has no method " + name + " that takes " + count + " arguments");
        return found;
    }

    private static java.lang.reflect.Constructor<?> constructor(Class<?> type, int count) {
        for (java.lang.reflect.Constructor<?> constructor : type.getDeclaredConstructors())
            if (constructor.getParameterCount() == count) return constructor;
        throw misfit(type.getName() + " has no constructor that takes " + count + " arguments");
    }

    // An exception keeps only the solver's own frames.
    private static Object invoke(java.lang.reflect.Executable code, Object object, Object[] arguments) throws Throwable {
        code.setAccessible(true);
        try {
            if (code instanceof java.lang.reflect.Method) return ((java.lang.reflect.Method) code).invoke(object, arguments);
            return ((java.lang.reflect.Constructor<?>) code).newInstance(arguments);
        } catch (java.lang.reflect.InvocationTargetException error) {
            StackTraceElement[] frames = error.getCause().getStackTrace();
            int kept = 0;
            while (kept < frames.length && !frames[kept].getClassName().contains(".reflect.")) kept++;
            error.getCause().setStackTrace(java.util.Arrays.copyOf(frames, kept));
            throw error.getCause();
        }
    }

    private static Error misfit(String cause) {
        System.err.println(cause);
        System.exit(MISFIT);
        return new Error();
    }

    // Reading JSON

    private static int peek() {
        while (at < text.length && text[at] >= 0 && text[at] <= ' ') at++;
        return at < text.length ? text[at] : 0;
    }

    private static Object parse() throws Exception {
        if (peek() == '"') return string();
        if (peek() == '[') {
            java.util.List<Object> items = new java.util.ArrayList<>();
            for (at++; peek() != ']'; at += peek() == ',' ? 1 : 0) items.add(parse());
            at++;
            return items;
        }
        int start = at;
        while (at < text.length && text[at] > ' ' && text[at] != ',' && text[at] != ']') at++;
        String word = new String(text, start, at - start, "UTF-8");
        if (word.equals("null")) return null;
        if (word.equals("true") || word.equals("false")) return Boolean.valueOf(word);
        try {
            if (word.indexOf('.') < 0 && word.indexOf('e') < 0 && word.indexOf('E') < 0) return Long.valueOf(word);
            return Double.valueOf(word);
        } catch (NumberFormatException error) {
            throw misfit("it is not one JSON value a line, or has a number that is too large");
        }
    }

    private static String string() throws Exception {
        StringBuilder result = new StringBuilder();
        for (int start = ++at; at < text.length; at++) {
            if (text[at] != '"' && text[at] != '\\') continue;
            result.append(new String(text, start, at - start, "UTF-8"));
            if (text[at++] == '"') return result.toString();
            int known = "bfnrt".indexOf(text[at]);
            if (text[at] == 'u') result.append((char) Integer.parseInt(new String(text, (at += 4) - 3, 4, "UTF-8"), 16));
            else result.append(known < 0 ? (char) text[at] : "\b\f\n\r\t".charAt(known));
            start = at + 1;
        }
        throw misfit("it is not one JSON value a line");
    }

    // From JSON to the solver's types

    private static Object[] arguments(java.lang.reflect.Executable code, java.util.List<?> values) throws Throwable {
        java.lang.reflect.Type[] types = code.getGenericParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) arguments[i] = convert(values.get(i), types[i]);
        return arguments;
    }

    private static Object convert(Object value, java.lang.reflect.Type type) throws Throwable {
        if (type == int.class || type == Integer.class) return (int) whole(value, "int", Integer.MIN_VALUE, Integer.MAX_VALUE);
        if (type == long.class || type == Long.class) return whole(value, "long", Long.MIN_VALUE, Long.MAX_VALUE);
        if (type == short.class || type == Short.class) return (short) whole(value, "short", Short.MIN_VALUE, Short.MAX_VALUE);
        if (value instanceof Number && (type == double.class || type == Double.class)) return ((Number) value).doubleValue();
        if (value instanceof Number && (type == float.class || type == Float.class)) return ((Number) value).floatValue();
        if (value instanceof Boolean && (type == boolean.class || type == Boolean.class)) return value;
        if (value instanceof String && type == String.class) return value;
        boolean isLetter = value instanceof String && ((String) value).length() == 1;
        if (isLetter && (type == char.class || type == Character.class)) return ((String) value).charAt(0);
        if (isNode(type, "TreeNode")) return value instanceof Long ? nodeWith(value, (Class<?>) type) : tree(list(value), (Class<?>) type);
        if (isNode(type, "ListNode")) return linkedList(list(value), (Class<?>) type);
        if (type instanceof java.lang.reflect.ParameterizedType) {
            boolean isLinked = ((java.lang.reflect.ParameterizedType) type).getRawType() == java.util.LinkedList.class;
            java.util.List<Object> items = isLinked ? new java.util.LinkedList<>() : new java.util.ArrayList<>();
            for (Object item : list(value)) items.add(convert(item, itemType(type)));
            return items;
        }
        if (!(type instanceof Class && ((Class<?>) type).isArray())) throw unlike(value, type.getTypeName());
        java.util.List<?> items = list(value);
        Class<?> inner = ((Class<?>) type).getComponentType();
        Object array = java.lang.reflect.Array.newInstance(inner, items.size());
        for (int i = 0; i < items.size(); i++) java.lang.reflect.Array.set(array, i, convert(items.get(i), inner));
        return array;
    }

    private static java.lang.reflect.Type itemType(java.lang.reflect.Type type) {
        if (type instanceof java.lang.reflect.ParameterizedType) return ((java.lang.reflect.ParameterizedType) type).getActualTypeArguments()[0];
        return type instanceof Class ? ((Class<?>) type).getComponentType() : null;
    }

    private static long whole(Object value, String type, long least, long most) {
        if (value instanceof Long && (Long) value >= least && (Long) value <= most) return (Long) value;
        throw unlike(value, type);
    }

    private static java.util.List<?> list(Object value) {
        if (value instanceof java.util.List) return (java.util.List<?>) value;
        throw unlike(value, "a list");
    }

    private static Error unlike(Object value, String type) {
        String found = value instanceof java.util.List ? "a list" : value instanceof String ? "a string" : String.valueOf(value);
        return misfit("it has " + found + " where the function takes " + type.replace("java.lang.", ""));
    }

    // The solver may define its own nodes, so they are reached by reflection.

    private static boolean isNode(java.lang.reflect.Type type, String name) {
        return type instanceof Class && ((Class<?>) type).getName().equals(name);
    }

    private static java.lang.reflect.Field field(Class<?> type, String name) throws Exception {
        java.lang.reflect.Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static Object linkedList(java.util.List<?> values, Class<?> type) throws Throwable {
        java.lang.reflect.Constructor<?> constructor = constructor(type, 1);
        java.lang.reflect.Field next = field(type, "next");
        Object head = null;
        for (int i = values.size() - 1; i >= 0; i--) {
            Object node = invoke(constructor, null, new Object[] {convert(values.get(i), int.class)});
            next.set(node, head);
            head = node;
        }
        return head;
    }

    // Joins the last node to the one at that position, and returns all the nodes.
    private static java.util.List<Object> withCycle(Object head, long position) throws Exception {
        java.util.List<Object> nodes = new java.util.ArrayList<>();
        java.lang.reflect.Field next = head == null ? null : field(head.getClass(), "next");
        for (Object node = head; node != null; node = next.get(node)) nodes.add(node);
        if (position >= 0 && position < nodes.size()) next.set(nodes.get(nodes.size() - 1), nodes.get((int) position));
        return nodes;
    }

    private static Object tree(java.util.List<?> values, Class<?> type) throws Throwable {
        java.lang.reflect.Constructor<?> constructor = constructor(type, 1);
        java.lang.reflect.Field[] sides = {field(type, "right"), field(type, "left")};
        java.util.List<Object> nodes = new java.util.ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) == null) continue;
            if (i > 0 && (i - 1) / 2 >= nodes.size()) throw misfit("a node of its tree has no parent");
            Object node = invoke(constructor, null, new Object[] {convert(values.get(i), int.class)});
            if (i > 0) sides[i % 2].set(nodes.get((i - 1) / 2), node);
            nodes.add(node);
            nodeOf.putIfAbsent(values.get(i), node);
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }

    private static Object nodeWith(Object value, Class<?> type) throws Throwable {
        if (nodeOf.isEmpty()) throw unlike(value, "a list");
        namesNodes = true;
        return nodeOf.containsKey(value) ? nodeOf.get(value) : tree(java.util.Collections.singletonList(value), type);
    }

    // From the solver's types to JSON

    private static java.util.List<?> items(Object value) throws Exception {
        java.util.List<Object> items = new java.util.ArrayList<>();
        Class<?> type = value.getClass();
        if (type.isArray()) {
            for (int i = 0; i < java.lang.reflect.Array.getLength(value); i++) items.add(java.lang.reflect.Array.get(value, i));
        } else if (isNode(type, "ListNode")) {
            java.lang.reflect.Field val = field(type, "val"), next = field(type, "next");
            java.util.Map<Object, Object> seen = new java.util.IdentityHashMap<>();
            for (Object node = value; node != null; node = next.get(node)) {
                if (seen.put(node, node) != null) throw new IllegalStateException("the returned list has a cycle");
                items.add(val.get(node));
            }
        } else if (isNode(type, "TreeNode")) {
            java.lang.reflect.Field val = field(type, "val"), left = field(type, "left"), right = field(type, "right");
            java.util.List<Object> nodes = new java.util.ArrayList<>(java.util.Collections.singleton(value));
            for (int i = 0; i < nodes.size(); i++) {
                if (i > MAX_NODES) throw new IllegalStateException("the returned tree has a cycle");
                items.add(nodes.get(i) == null ? null : val.get(nodes.get(i)));
                if (nodes.get(i) != null) java.util.Collections.addAll(nodes, left.get(nodes.get(i)), right.get(nodes.get(i)));
            }
            while (items.get(items.size() - 1) == null) items.remove(items.size() - 1);
        } else for (Object item : (Iterable<?>) value) items.add(item);
        return items;
    }

    private static void write(Object value, java.lang.reflect.Type type) throws Exception {
        if (value == null) out.append(isNode(type, "ListNode") || isNode(type, "TreeNode") && !namesNodes ? "[]" : "null");
        else if (value instanceof Number || value instanceof Boolean) out.append(value);
        else if (value instanceof String || value instanceof Character) writeString(value.toString());
        else if (namesNodes && isNode(type, "TreeNode")) out.append(field(value.getClass(), "val").get(value));
        else {
            String comma = "";
            out.append('[');
            for (Object item : items(value)) {
                out.append(comma);
                write(item, itemType(type));
                comma = ",";
            }
            out.append(']');
        }
    }

    private static void writeString(String value) {
        out.append('"');
        for (char letter : value.toCharArray()) {
            if (letter < ' ') out.append(String.format("\\u%04x", (int) letter));
            else out.append(letter == '"' || letter == '\\' ? "\\" : "").append(letter);
        }
        out.append('"');
    }
}
