// javac grader.java rise.java && java grader < samples/sample.in
import java.util.Scanner;

public class grader {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int[] a = new int[input.nextInt()];
        for (int i = 0; i < a.length; i++) a[i] = input.nextInt();
        System.out.println(rise.longestRise(a));
    }
}
