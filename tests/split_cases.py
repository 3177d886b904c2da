"""Sentences that each rule must split, and sentences that no rule may."""

MUST_SPLIT = {
    "conjunction": [
        (
            "The library opens at nine, and the museum opens at ten.",
            "The library opens at nine. The museum opens at ten.",
        ),
        (
            "Tenants must pay by Monday, but the office is shut on Fridays.",
            "Tenants must pay by Monday. But the office is shut on Fridays.",
        ),
        (
            "The road was flooded, so the school closed early.",
            "The road was flooded. So the school closed early.",
        ),
        (
            "The town has a pool; but it is closed in winter.",
            "The town has a pool. But it is closed in winter.",
        ),
        (
            "You can pay at the desk, or you can send us a cheque.",
            "You can pay at the desk. Or you can send us a cheque.",
        ),
        (
            "The film was called “Winter,” but it was set in July.",
            "The film was called “Winter.” But it was set in July.",
        ),
    ],
    "semicolon": [
        (
            "The first dose is given at birth; the second is given a month later.",
            "The first dose is given at birth. The second is given a month later.",
        ),
        (
            "The roof is new; however, the walls are still damp.",
            "The roof is new. However, the walls are still damp.",
        ),
        (
            "The main town is Ashford, other places include Wye and Charing.",
            "The main town is Ashford. Other places include Wye and Charing.",
        ),
    ],
    "shared_subject": [
        (
            "She signed the lease on Monday and paid the deposit on Friday.",
            "She signed the lease on Monday. She paid the deposit on Friday.",
        ),
        (
            "You must keep the garden tidy and report any leaks to us.",
            "You must keep the garden tidy. You must also report any leaks to us.",
        ),
        (
            "We SHALL keep the records safe and delete them after a year.",
            "We SHALL keep the records safe. We SHALL also delete them after a year.",
        ),
        (
            "The bridge was built in 1820 and widened by the county in 1911.",
            "The bridge was built in 1820. It was widened by the county in 1911.",
        ),
        (
            "The company bought a factory and employs three hundred people.",
            "The company bought a factory. The company employs three hundred people.",
        ),
        (
            "If the boiler fails, we will send an engineer and refund the rent for that week.",
            "If the boiler fails, we will send an engineer. In that case, we will also refund "
            "the rent for that week.",
        ),
        (
            "In some cases, the rash starts on the face and spreads to the arms.",
            "In some cases, the rash starts on the face. In some cases, it spreads to the arms.",
        ),
    ],
    "shared_copula": [
        (
            "He is a very good cook and the owner of the café.",
            "He is a very good cook. He is also the owner of the café.",
        ),
    ],
    "shared_verb": [
        (
            "The plan aims to cut food waste and to save families money.",
            "The plan aims to cut food waste. The plan also aims to save families money.",
        ),
        (
            "The town has a small museum of local history and a large market for farm produce.",
            "The town has a small museum of local history. It also has a large market for farm "
            "produce.",
        ),
    ],
    "opening_clause": [
        (
            "Although the rent is low, the flat is large and bright.",
            "The rent is low. But the flat is large and bright.",
        ),
        (
            "Because the pipes had frozen, the school closed for a week.",
            "The pipes had frozen. So the school closed for a week.",
        ),
        (
            "After the river burst its banks, the council built a wall.",
            "The river burst its banks. After that, the council built a wall.",
        ),
        (
            "Although he was very ill, the mayor opened the new bridge.",
            "The mayor opened the new bridge. This was so even though he was very ill.",
        ),
    ],
    "closing_clause": [
        (
            "The hall is shut until next spring because the roof leaks badly.",
            "The hall is shut until next spring. This is because the roof leaks badly.",
        ),
        (
            "The drug works well, although it often causes headaches.",
            "The drug works well. However, it often causes headaches.",
        ),
        (
            "The family stayed in the old house until the roof fell in.",
            "The family stayed in the old house. This went on until the roof fell in.",
        ),
        (
            "We cannot open the pool this week because the pump is broken.",
            "We cannot open the pool this week. This is because the pump is broken.",
        ),
    ],
    "condition": [
        (
            "If you pay the rent after the fifth of the month, we add a fee.",
            "Suppose you pay the rent after the fifth of the month. In that case, we add a fee.",
        ),
        (
            "When a tenant pays the rent late, the landlord adds a fee.",
            "Suppose a tenant pays the rent late. In that case, the landlord adds a fee.",
        ),
        (
            "We will add a small fee if you pay your rent after Monday.",
            "Suppose you pay your rent after Monday. In that case, we will add a small fee.",
        ),
    ],
    "closing_purpose": [
        (
            "We test the alarms on Mondays in order to keep the building safe.",
            "We test the alarms on Mondays. The aim is to keep the building safe.",
        ),
        (
            "We print the forms in large type so that older readers can use them.",
            "We print the forms in large type. That way, older readers can use them.",
        ),
    ],
    "opening_purpose": [
        (
            "To save money on heating, the council shut the hall in January.",
            "The council shut the hall in January. The aim was to save money on heating.",
        ),
    ],
    "subject_relative": [
        (
            "The levy, which rose in April, is payable monthly.",
            "The levy rose in April. It is payable monthly.",
        ),
        (
            "Maria Lopez, who manages the building, lives on the top floor.",
            "Maria Lopez manages the building. Lopez lives on the top floor.",
        ),
    ],
    "final_relative": [
        (
            "We charge a small fee, which covers the heating.",
            "We charge a small fee. This covers the heating.",
        ),
        (
            "The kit contains two filters, which are replaced every year.",
            "The kit contains two filters. These are replaced every year.",
        ),
        (
            "The form was signed by Maria Lopez, who manages the building.",
            "The form was signed by Maria Lopez. Lopez manages the building.",
        ),
    ],
    "oblique_relative": [
        (
            "In 1990 she moved to Chicago, where she taught music.",
            "In 1990 she moved to Chicago. There, she taught music.",
        ),
        (
            "The prize went to Maria Lopez, whose garden is open on Sundays.",
            "The prize went to Maria Lopez. Lopez's garden is open on Sundays.",
        ),
        (
            "The school hired twelve teachers, most of whom live in the town.",
            "The school hired twelve teachers. Most of them live in the town.",
        ),
        (
            "We wrote to Maria Lopez, whom the board chose in May.",
            "We wrote to Maria Lopez. The board chose Lopez in May.",
        ),
        (
            "The mayor wrote a report, in which she blamed the weather.",
            "The mayor wrote a report. In this report, she blamed the weather.",
        ),
        (
            "The road leads to the old castle, whose walls are now in ruins.",
            "The road leads to the old castle. The castle's walls are now in ruins.",
        ),
    ],
    "restrictive_relative": [
        (
            "Gout is a painful disease that mostly affects the toes.",
            "Gout is a painful disease. It mostly affects the toes.",
        ),
        (
            "The council passed a new law that banned cars from the square.",
            "The council passed a new law. The law banned cars from the square.",
        ),
        (
            "She sold a small house she bought in 1990.",
            "She sold a small house. She bought it in 1990.",
        ),
        (
            "Asthma is a common condition in which the airways become narrow.",
            "Asthma is a common condition. In this condition, the airways become narrow.",
        ),
        (
            "Hay is a small town where a book festival is held every May.",
            "Hay is a small town. There, a book festival is held every May.",
        ),
        (
            "We included three small trials that compared the drug with a placebo.",
            "We included three small trials. These trials compared the drug with a placebo.",
        ),
        (
            "Gout is a disease of the joints that causes sudden pain.",
            "Gout is a disease of the joints. It causes sudden pain.",
        ),
    ],
    "restrictive_participle": [
        (
            "The tower is a small stone building located beside the river.",
            "The tower is a small stone building. It is located beside the river.",
        ),
        (
            "Emma is a comic novel by Jane Austen published in 1815.",
            "Emma is a comic novel by Jane Austen. It was published in 1815.",
        ),
    ],
    "opening_participle": [
        (
            "Built in 1890, the hall is still the pride of the town.",
            "The hall was built in 1890. It is still the pride of the town.",
        ),
        (
            "Famous for its cheese, the village is busy all summer.",
            "The village is famous for its cheese. It is busy all summer.",
        ),
        (
            "Measuring ninety metres in height, the tower is the pride of the town.",
            "The tower measures ninety metres in height. It is the pride of the town.",
        ),
    ],
    "medial_participle": [
        (
            "The hall, built in 1890, is still the pride of the town.",
            "The hall was built in 1890. It is still the pride of the town.",
        ),
    ],
    "closing_participle": [
        (
            "Rents rose sharply last year, forcing many families to leave.",
            "Rents rose sharply last year. This forced many families to leave.",
        ),
        (
            "She left the meeting early, taking the keys with her.",
            "She left the meeting early. She took the keys with her.",
        ),
        (
            "The song was released in May, reaching number one in Ireland.",
            "The song was released in May. It reached number one in Ireland.",
        ),
        (
            "The gate was locked at night, thereby blocking the only road.",
            "The gate was locked at night. This blocked the only road.",
        ),
    ],
    "sequence": [
        (
            "She taught music in Leeds before moving to a farm in Wales.",
            "She taught music in Leeds. Later, she moved to a farm in Wales.",
        ),
    ],
    "apposition": [
        (
            "Maria Lopez, the manager of the building, lives on the top floor.",
            "Maria Lopez is the manager of the building. Lopez lives on the top floor.",
        ),
        (
            "Later that year, the band released their first album, Blue Morning.",
            "Later that year, the band released their first album. This album was called Blue "
            "Morning.",
        ),
        (
            "She sent Tom Berg, a young clerk from Leeds, to the new office.",
            "She sent Tom Berg to the new office. Berg was a young clerk from Leeds.",
        ),
    ],
    "close_apposition": [
        (
            "The prize was given to the Irish poet Maria Lopez in May.",
            "The prize was given to Maria Lopez in May. Lopez was an Irish poet.",
        ),
    ],
    "leading_noun_phrase": [
        (
            "A keen and careful cook, she now runs the café.",
            "She is a keen and careful cook. She now runs the café.",
        ),
    ],
    "reported_clauses": [
        (
            "Critics claim that the tax is unfair and that it hurts the poor.",
            "Critics claim that the tax is unfair. They also claim that it hurts the poor.",
        ),
    ],
    "quotation": [
        (
            "“We are shut until May,” the manager of the pool said.",
            "“We are shut until May.” That is what the manager of the pool said.",
        ),
    ],
    "examples": [
        (
            "The shop sells garden tools, such as spades and rakes.",
            "The shop sells garden tools. Examples include spades and rakes.",
        ),
        (
            "Metals such as tin, lead and zinc can melt in a house fire.",
            "Some metals can melt in a house fire. These metals include tin, lead and zinc.",
        ),
    ],
    "long_list": [
        (
            "The price includes meals, towels, parking fees and a long tour.",
            "The price includes meals and towels. It also includes parking fees and a long tour.",
        ),
    ],
    "parenthesis": [
        (
            "The hall is shut this week (the roof is leaking).",
            "The hall is shut this week. The roof is leaking.",
        ),
        (
            "Maria Lopez (3 May 1850 – 9 June 1920) was a Spanish poet and teacher.",
            "Maria Lopez was a Spanish poet and teacher. Lopez was born on 3 May 1850 and died "
            "on 9 June 1920.",
        ),
    ],
    "dash": [
        (
            "The hall is shut this week — the roof is leaking.",
            "The hall is shut this week. The roof is leaking.",
        ),
    ],
    "closing_phrase": [
        (
            "The trains are often slow, especially in the winter months.",
            "The trains are often slow. This is especially true in the winter months.",
        ),
        (
            "Most of the clubs closed early, with many players moving abroad.",
            "Most of the clubs closed early. Many players moved abroad.",
        ),
    ],
    "opening_phrase": [
        (
            "After a long and bitter winter, the council repaired the road.",
            "The council repaired the road. This happened after a long and bitter winter.",
        ),
        (
            "In 1990 the council sold the old town hall to a builder.",
            "The council sold the old town hall to a builder. This happened in 1990.",
        ),
    ],
    "opening_gerund": [
        (
            "After leaving the army in 1950, she opened a small shop.",
            "She left the army in 1950. After that, she opened a small shop.",
        ),
        (
            "While working at the bank in Leeds, she wrote two novels.",
            "She worked at the bank in Leeds. At the same time, she wrote two novels.",
        ),
    ],
    "as_well_as": [
        (
            "We provide all the meals, as well as a bus to the station.",
            "We provide all the meals. We also provide a bus to the station.",
        ),
    ],
    "closing_preposition": [
        (
            "Bergen is a coastal city in the south of Norway.",
            "Bergen is a coastal city. It is in the south of Norway.",
        ),
        (
            "The council sold the old town hall to a builder in 1990.",
            "The council sold the old town hall to a builder. This happened in 1990.",
        ),
        (
            "The club sold the ground because of its large and growing debts.",
            "The club sold the ground. This was because of its large and growing debts.",
        ),
    ],
    "means": [
        (
            "We lowered our heating bills by installing new windows and doors.",
            "We lowered our heating bills. We did this by installing new windows and doors.",
        ),
    ],
}

MUST_LEAVE = [
    "Passengers who have no visa will be refused at the border.",
    "Tenants who pay late must also pay a fee that covers our costs.",
    "Visitors are not permitted to commence work, which requires a badge.",
    "If the rent is late, we charge a fee, and the lease ends.",
    "You may leave if the work is done, and the door is locked.",
    "We charge a fee, and the lease ends, unless you pay by Friday.",
    "Critics claim that the tax is unfair, and it hurts the poor.",
    "Critics claim that the tax, which rose in May, hurts the poor.",
    "The tax is unfair, and it hurts the poor, the mayor said.",
    "The tax raises prices and hurts the poor, according to the union.",
    "In winter, the pool is shut, and the gym is open.",
    "You must pay the fine, or you will go to court.",
    "You must pay the fine in full or appear in court on Monday.",
    "You must not park on the grass and leave the engine running.",
    "You must be over eighteen in order to sign this form yourself.",
    "He did not leave the club because the fees went up.",
    "Do not take these tablets and drive a lorry on the same day.",
    "You should avoid strong drinks, such as gin, while you are taking the tablets.",
    "The board withdrew the offer before putting it to the members.",
    "The owner is accused of blocking the drain, causing floods in the street.",
    "Perhaps the key was lost on the bus, and the guest never noticed it.",
    "He posed as a plumber who had worked for the council.",
    "To be fair to the driver, the lorry was moved within an hour.",
    "It is illegal to buy fireworks for a child and to light them in the street.",
    "The form must name the drug and the dose used in the trial.",
    "Their wealth was but the town's own money, gathered in one place.",
    "We will do our best to keep your personal details safe.",
    "The shop belongs to Maria Lopez, who opened it, and who still lives above it.",
    "The prize went to Maria Lopez, many of whose poems are taught in schools.",
    "Not only is the rent high, but the roof leaks.",
    "Press the button, and the door will open.",
    "We ring first, so you can open the door.",
    "Is the pool open, and is the gym shut?",
    "The rule is old (it dates from 1950, and it was never changed) and short.",
    "We sell bread, cheese, and wine.",
    "The mixture consists of flour, brown sugar, salted butter and warm water.",
    "They designed and built the new bridge over the river.",
    "We will refuse any parcels, which are damaged.",
    "We need a nurse who speaks both Polish and German.",
    "It is the oldest bridge that still carries heavy traffic.",
    "A tenant is a person who rents a home from a landlord.",
    "She wrote to the aunt of Maria Lopez, who lives in Leeds.",
    "She wrote to the lawyer for Maria Lopez, who lives in Leeds.",
    "The penalty, which applies only if you pay late, will be added to your bill.",
    "You must pay the rent, and you must keep the garden tidy, or the lease will end.",
    "We will charge a fee, and the lease will end, should you fail to pay.",
    "You may keep a small dog, which is kept on a lead.",
    "The office opens at 9 a.m., and the garage opens at noon.",
    "The program reads two files, and config.ini is read first.",
    "you have not paid the rent, and we have sent you two warnings.",
    "the pool is open, and the gym is shut",
    "Before paying the bill for the meal, he left the restaurant.",
    "While taking this medicine for pain, patients feel very sleepy.",
    "An eligible tenant is a council tenant who has paid all the rent.",
    "She did not marry her first love, Peter Lopez.",
    "We have now received your application, Mr Lopez.",
    "Tenants pay the fee into the account, where the damage is accidental.",
    "You must not feed animals such as ducks, geese and swans.",
    "The drug eases the pain due to gout in the toes.",
    "The clerk will ask you if you have paid your rent this month.",
    "We add a fee only if you pay your rent after Monday.",
    "The council planned to sell the old town hall in 1990.",
    "The roof is old and very weak, the report of the surveyor shows.",
    "You get a refund and keep the goods only if they are faulty.",
    "The dish combines a rich sauce of tomatoes and a thick layer of cheese.",
    "The film is a story about a young farmer and a girl from the city.",
]
