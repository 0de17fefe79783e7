
// In place of JavaFX's, which the site has and a JDK does not.
class Pair<K, V> extends java.util.AbstractMap.SimpleImmutableEntry<K, V> {
    Pair(K key, V value) { super(key, value); }
}
