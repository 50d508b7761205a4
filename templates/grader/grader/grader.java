import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;

public class grader {
    public static void main(String[] args) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
        lines.readLine();
        int[] a = Arrays.stream(lines.readLine().split(" ")).mapToInt(Integer::parseInt).toArray();
        System.out.println(rise.longestRise(a));
    }
}
