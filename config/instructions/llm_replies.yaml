# Model-written replies to llm.yaml, each from the product's prompt alone. Unedited.
version: 1
prompt_sha256: 0f254a2bf322139ec428ae2c6b72391e7a551dbbcf80284839cced9ed371419a
replies:
  Please set the orange triangle down inside the white tray.: |
    ```python
    pick_place(find("orange triangle"), find("white tray"))
    ```
  green cube onto blue cube: |
    ```python
    pick_place(find("green block"), find("blue block"))
    ```
  Can you turn the heart 45 degrees counter-clockwise?: |
    ```python
    heart = find("heart")
    pick_place(heart, heart, turn=-45)
    ```
  have the cylinder and the red block swap spots: |
    ```python
    cylinder, block = find("cylinder"), find("red block")
    pick_place(cylinder, free_spot(cylinder, near=cylinder, side="left"))
    pick_place(block, cylinder.position)
    pick_place(cylinder, block.position)
    ```
  'Here''s a picture: {a}. That goes in the red bowl.': |
    ```python
    pick_place(find(picture("a")), find("red bowl"))
    ```
  Collect the flat pieces on the tray, all but the heart.: |
    ```python
    tray = find("tray")
    pieces = find_all("triangle") + find_all("star")
    if not pieces:
        refuse("There is no flat piece on the table other than the heart.")
    for piece in pieces:
        pick_place(piece, tray)
    ```
  lift the tiniest block and lower it into the right bowl: |
    ```python
    pick_place(least(find_all("block"), "size"), most(find_all("bowl"), "right"))
    ```
  Star to the green bowl, and once that's done, blue block to the red bowl.: |
    ```python
    star, green_bowl = find("star"), find("green bowl")
    block, red_bowl = find("blue block"), find("red bowl")
    pick_place(star, green_bowl)
    pick_place(block, red_bowl)
    ```
  i need the cylinder at {p}: |
    ```python
    pick_place(find("cylinder"), point("p"))
    ```
  Put the green block on the left side of the blue block.: |
    ```python
    green, blue = find("green block"), find("blue block")
    pick_place(green, free_spot(green, near=blue, side="left"))
    ```
  Push the yellow one left by 12 cm: |
    ```python
    obj = find("yellow")
    x, y = obj.position
    push(obj, (x, y - 0.12))
    ```
  the heart is called a toma. toma in the tray please: |
    ```python
    teach("toma", find("heart"))
    pick_place(find("toma"), find("tray"))
    ```
  Move the two biggest cubes to the tray: |
    ```python
    blocks = ranked(find_all("block"), "size")
    if len(blocks) < 2:
        refuse("There are fewer than two cubes on the table.")
    tray = find("tray")
    for block in blocks[:2]:
        pick_place(block, tray)
    ```
  put the trinagle in the closest bowl: |
    ```python
    triangle = find("triangle")
    pick_place(triangle, nearest(find_all("bowl"), triangle))
    ```
  Drop the blue block in the green bowl, rotate the triangle by 30, then bring the block back to where it started.: |
    ```python
    block, bowl, triangle = find("blue block"), find("green bowl"), find("triangle")
    pick_place(block, bowl)
    pick_place(triangle, triangle, turn=30)
    arrange([block])
    ```
  TAKE {a} AND STACK IT ON THE LARGE CUBE: |
    ```python
    pick_place(find(point("a")), most(find_all("block"), "size"))
    ```
  Grab the pink and the orange shapes; they both go in the green bowl.: |
    ```python
    pink, orange, bowl = find("pink heart"), find("orange triangle"), find("green bowl")
    pick_place(pink, bowl)
    pick_place(orange, bowl)
    ```
  relocate the star to 0.45, 0.08: |
    ```python
    pick_place(find("star"), (0.45, 0.08))
    ```
  The block farthest from the red bowl should end up in the tray.: |
    ```python
    pick_place(farthest(find_all("block"), find("red bowl")), find("tray"))
    ```
  put each block that has a same-colored bowl in that bowl, thx: |
    ```python
    bowls = find_all("bowl")
    blocks = [b for b in find_all("block") if any(bowl.color == b.color for bowl in bowls)]
    if not blocks:
        refuse("No block has a bowl of the same colour.")
    for block in blocks:
        pick_place(block, only([b for b in bowls if b.color == block.color], block.color + " bowl"))
    ```
  Put the thing that's the colour of a banana into the bowl that's the colour of grass.: |
    ```python
    pick_place(find("yellow"), find("green bowl"))
    ```
  If there are more blocks than bowls, put the star in the red bowl; otherwise put the heart there.: |
    ```python
    if len(find_all("block")) > len(find_all("bowl")):
        piece = find("star")
    else:
        piece = find("heart")
    pick_place(piece, find("red bowl"))
    ```
  Rotate the heart by a third of a right angle, plus another 20 degrees.: |
    ```python
    heart = find("heart")
    pick_place(heart, heart, turn=90 / 3 + 20)
    ```
  I twinkle at night and sailors steer by me. Put me on the tray.: |
    ```python
    pick_place(find("star"), find("tray"))
    ```
  Pon el cubo azul en el cuenco rojo, por favor.: |
    ```python
    pick_place(find("blue block"), find("red bowl"))
    ```
  Place the red block exactly halfway between the blue block and the cylinder.: |
    ```python
    red, blue, cylinder = find("red block"), find("blue block"), find("cylinder")
    x = (blue.position[0] + cylinder.position[0]) / 2
    y = (blue.position[1] + cylinder.position[1]) / 2
    pick_place(red, (x, y))
    ```
  Put the green block in the red bowl. No wait, sorry, I meant the blue block, and make it the other bowl.: |
    ```python
    pick_place(find("blue block"), find("green bowl"))
    ```
  把黄色的圆柱放到白色托盘里: |
    ```python
    pick_place(find("yellow cylinder"), find("white tray"))
    ```
  It's Valentine's Day! Put the most fitting shape in the bowl that's the colour of a stop sign.: |
    ```python
    pick_place(find("heart"), find("red bowl"))
    ```
  Mix red and blue paint. Whichever piece has the resulting colour goes in the left bowl.: |
    ```python
    pick_place(find("purple"), most(find_all("bowl"), "left"))
    ```
  Imagine the triangle is a clock hand pointing at 12. Turn it forward until it points at 3.: |
    ```python
    triangle = find("triangle")
    pick_place(triangle, triangle, turn=90)
    ```
  Leg den kleinsten Würfel auf den größten und das Herz in die grüne Schüssel.: |
    ```python
    blocks = find_all("block")
    smallest, largest = least(blocks, "size"), most(blocks, "size")
    heart, bowl = find("heart"), find("green bowl")
    pick_place(smallest, largest)
    pick_place(heart, bowl)
    ```
  Only one of the loose pieces would roll away smoothly if you tipped it on its side. Keep it safe in the red bowl.: |
    ```python
    pick_place(find("cylinder"), find("red bowl"))
    ```
  Move the star to its mirror-image position across the line y = 0, but 8 cm further to the right than that.: |
    ```python
    star = find("star")
    x, y = star.position
    pick_place(star, (x, -y + 0.08))
    ```
  Any cube with a volume over 60 cubic centimetres goes on the tray.: |
    ```python
    cubes = [b for b in find_all("block") if b.size * b.length * b.height * 1e6 > 60]
    if not cubes:
        refuse("No cube has a volume over 60 cubic centimetres.")
    tray = find("tray")
    for cube in cubes:
        pick_place(cube, tray)
    ```
  Ann, Bo and Cy each own one of the cubes. Ann's is the biggest. Bo's isn't red. Put Cy's in the green bowl.: |
    ```python
    cubes = find_all("block")
    anns = most(cubes, "size")
    rest = [c for c in cubes if c != anns]
    # Bo's is not red, so a red one among the rest is Cy's. Otherwise it could be either.
    red = [c for c in rest if c.color == "red"]
    pick_place(only(red if red else rest, "cube that Cy owns"), find("green bowl"))
    ```
  ? Of star, heart and triangle, take the one whose name has the fewest letters and put it in the red bowl, and put the one with the most on the tray.
  : |
    ```python
    star, triangle = find("star"), find("triangle")  # 4 letters and 8 letters
    bowl, tray = find("red bowl"), find("tray")
    pick_place(star, bowl)
    pick_place(triangle, tray)
    ```
  Yesterday I had you put the heart in the green bowl and the cylinder in the red one. Today do it the other way round.: |
    ```python
    heart, cylinder = find("heart"), find("cylinder")
    red_bowl, green_bowl = find("red bowl"), find("green bowl")
    pick_place(heart, red_bowl)
    pick_place(cylinder, green_bowl)
    ```
  Stack the two cubes that match traffic-light colours the way they are on a traffic light, without moving the lower one.: |
    ```python
    # Red is above green on a traffic light.
    pick_place(find("red block"), find("green block"))
    ```
  ? Unless 51 is prime, put the flat shape with as many sides as a tricycle has wheels in the green bowl. If it is prime, use the tray.
  : |
    ```python
    # 51 = 3 * 17 is not prime, and a tricycle has three wheels.
    pick_place(find("triangle"), find("green bowl"))
    ```
