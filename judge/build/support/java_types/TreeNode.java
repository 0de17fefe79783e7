
class TreeNode {
    public int val;
    public TreeNode left, right;
    TreeNode() {}
    TreeNode(int val) { this.val = val; }
    TreeNode(int val, TreeNode left, TreeNode right) { this(val); this.left = left; this.right = right; }
}
