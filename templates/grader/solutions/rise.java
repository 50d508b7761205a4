public class rise {
    static int longestRise(int[] a) {
        int best = 0;
        for (int start = 0, end = 1; end <= a.length; end++) {
            best = Math.max(best, end - start);
            if (end < a.length && a[end] <= a[end - 1]) start = end;
        }
        return best;
    }
}
