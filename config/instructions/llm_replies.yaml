# Model-written from the prompts alone, with no sight of the code or of the expected outcomes.
prompt_sha256: 9c6d8f13285704e878d9690ef44e9bfcc3d0fd57d198cc5106e7cd7267c7a54a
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
    for piece in [find("triangle"), find("star")]:
        pick_place(piece, tray)
    ```
  lift the tiniest block and lower it into the right bowl: |
    ```python
    pick_place(least(find_all("block"), "size"), most(find_all("bowl"), "right"))
    ```
  Star to the green bowl, and once that's done, blue block to the red bowl.: |
    ```python
    pick_place(find("star"), find("green bowl"))
    pick_place(find("blue block"), find("red bowl"))
    ```
  i need the cylinder at {p}: |
    ```python
    pick_place(find("cylinder"), point("p"))
    ```
  Put the green block on the left side of the blue block.: |
    ```python
    block = find("green block")
    pick_place(block, free_spot(block, near=find("blue block"), side="left"))
    ```
  Put the thing that's the colour of a banana into the bowl that's the colour of grass.: |
    ```python
    pick_place(find("yellow cylinder"), find("green bowl"))
    ```
  If there are more blocks than bowls, put the star in the red bowl; otherwise put the heart there.: |
    ```python
    if len(find_all("block")) > len(find_all("bowl")):
        pick_place(find("star"), find("red bowl"))
    else:
        pick_place(find("heart"), find("red bowl"))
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
    a, b = find("blue block").position, find("cylinder").position
    pick_place(find("red block"), ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2))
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
    pick_place(find("purple star"), most(find_all("bowl"), "left"))
    ```
  Put the ball with the red stitching in the bowl.: |
    ```python
    pick_place(numbered(3), find("bowl"))
    ```
  Put the thing with three holes in a row in the tray.: |
    ```python
    pick_place(numbered(5), find("tray"))
    ```
  The ball with bold black lettering at its lower left edge goes in the tray.: |
    ```python
    pick_place(numbered(1), find("tray"))
    ```
  Move the item with big white letters printed on it to the tray.: |
    ```python
    pick_place(numbered(1), find("tray"))
    ```
  Put the fruit that still has its leaves on in the bowl.: |
    ```python
    pick_place(find("strawberry"), find("bowl"))
    ```
  Put the tool with the orange-tipped jaws in the tray.: |
    ```python
    pick_place(find("clamp"), find("tray"))
    ```
  Lay the thing with two yellow-lined loops in the tray.: |
    ```python
    pick_place(find("scissors"), find("tray"))
    ```
  Drop the object with a tiny brand name printed in its middle into the bowl.: |
    ```python
    pick_place(numbered(5), find("bowl"))
    ```
  Put the fruit whose green stalk points to the bottom of the picture and whose other end is brownish on the plate.: |
    ```python
    pick_place(numbered(3), find("plate"))
    ```
  Put what I can drink from on the tray, the one that matches the strawberry's leaves.: |
    ```python
    pick_place(find("green cup"), find("tray"))
    ```
  'Give it some company: the fruit you''d squeeze for breakfast juice.': |
    ```python
    pick_place(numbered(2), find("tray"))
    ```
  I've gone off the idea, so return it to where you found it.: |
    ```python
    put_back(it())
    ```
  Wrong container, my fault. It should have gone in the other one.: |
    ```python
    pick_place(it(), find("bowl"))
    ```
  Would you shelve the Rubik's cube for me?: |
    ```python
    shelve(numbered(2))
    ```
  Shelve the pear, then tell me how many things the bowl holds.: |
    ```python
    answer(shelve(find("pear")))
    ```
  How many of the things here grew on a plant?: |
    ```python
    grown = [find("pear"), find("strawberry"), find("banana")]
    answer(len(grown), about=grown)
    ```
  Which of these could I use to open a taped-up parcel?: |
    ```python
    answer(find("scissors"))
    ```
  Leg bitte das, womit man Geschirr spült, auf das Tablett.: |
    ```python
    pick_place(find("sponge"), find("tray"))
    ```
  Pon la fruta más pequeña en el plato.: |
    ```python
    pick_place(least(find_all("fruit"), "size"), find("plate"))
    ```
  If there are more balls than fruits, put the fruit in the tray; otherwise put the cube there.: |
    ```python
    balls, fruits = find_all("ball"), find_all("fruit")
    if len(balls) > len(fruits):
        pick_place(only(fruits, "fruit"), find("tray"))
    else:
        pick_place(numbered(2), find("tray"))
    ```
