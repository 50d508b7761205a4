public class rise {
    static int longestRise(int[] a) {
        return 0;
    }
}
