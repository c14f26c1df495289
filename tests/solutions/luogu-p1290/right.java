package homework;

import java.util.Scanner;

public class Game {
    static boolean wins(long a, long b) {
        return a == b || a >= 2 * b || !wins(b, a - b);
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int left = in.nextInt(); left > 0; left--) {
            long a = in.nextLong(), b = in.nextLong();
            System.out.println(wins(Math.max(a, b), Math.min(a, b)) ? "Stan wins" : "Ollie wins");
        }
    }
}
